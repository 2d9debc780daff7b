"""Text whose cells are parted by spaces, rewritten with tabs."""

import re
from itertools import pairwise

import numpy as np

_QUOTED = re.compile(rb'("(?<!\S")[^"\r\n]*(?:""[^"\r\n]*)*")')


def spaces_to_tabs(text: bytes, run: int) -> bytes:
    """Outside quotes, put one tab for each run of at least `run` spaces; with 0, for each space."""
    pieces = _QUOTED.split(text) if b'"' in text else [text]
    # One pass over all that is outside quotes, joined by a byte that UTF-8 never has.
    outside = b"\xff".join(pieces[::2]).replace(b" " * max(run, 1), b"\t")
    if run:
        outside = outside.replace(b"\t ", b"\t")
        while b"\t\t" in outside:
            outside = outside.replace(b"\t\t", b"\t")
        for line_end in (b"\n", b"\r"):
            outside = outside.replace(line_end + b"\t", line_end).replace(b"\t" + line_end, line_end)
        outside = outside.strip(b"\t")
    pieces[::2] = outside.split(b"\xff")
    return b"".join(pieces)


def gutters(lines: list[str]) -> list[int]:
    """Where the columns of an aligned table part: a position in each gap that runs down all its lines."""
    body = [line.rstrip() for line in lines if "  " in line.strip()]
    if not body or len(body) < len(lines) / 2 or any("\t" in line or '"' in line for line in body):
        return []
    width = max(map(len, body))
    used = (np.array([list(line.ljust(width)) for line in body]) != " ").any(axis=0)
    edges = np.flatnonzero(np.diff(used, prepend=False, append=False))
    return [int(end + start) // 2 for end, start in edges[1:-1].reshape(-1, 2)]


def cut_at(text: bytes, cuts: list[int]) -> bytes:
    """A line that has text across a gutter, such as a title, is parted at its spaces instead."""
    spans = list(pairwise([0, *cuts, None]))
    lines = (line.decode() for line in text.splitlines())
    return "\n".join(
        "\t".join(
            line.split() if any(line[cut : cut + 1].strip() for cut in cuts) else [line[a:b].strip() for a, b in spans]
        )
        for line in lines
    ).encode()
