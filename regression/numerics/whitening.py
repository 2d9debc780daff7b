"""From G = X'X to W with W'GW = I, leaving out each column that earlier ones explain to within rounding."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from regression.numerics.arrays import Array
from regression.numerics.wide import Wide

# The squared lengths of combinations of the original columns, taken from the rows.
Measure = Callable[[Array], Array]

# Cholesky loses about log10 of the largest variance inflation factor, out of 16 digits.
MOST_INFLATION_TO_POLISH = 1e10
SUSPECT_WEIGHT = 1e8  # In W, for columns of length near 1.
MOST_LENGTH_ERROR = 0.1
MOST_POLISHES = 5
POLISHED = 1e-14  # The step that follows squares this error, which reaches double-double's last digits.


def inverse_root(
    gram: Array, rounding: Array, most_inflation: float, basis: Array | None = None, apart: Array | None = None
) -> Array | None:
    """W in plain precision, or None if columns are nearly dependent.

    `rounding` is the length of each input column's rounding error; `basis` gives gram's columns in terms of those.
    `apart` marks columns that share no row, as a category's do. W is triangular once those come first.
    """
    root = _cholesky_inverse(gram) if apart is None else _inverse_around(gram, apart)
    if root is None or not len(root):
        return root
    with np.errstate(over="ignore", invalid="ignore"):
        inflation = np.vecdot(root, root) * gram.diagonal()
        noise = rounding @ np.abs(root if basis is None else basis @ root)
    return root if inflation.max() < most_inflation and noise.max() < 1 else None


def precise_inverse_root(gram: Wide, rounding: Array, measure: Measure) -> tuple[Wide, Array]:
    """W as (p, rank), and which columns were kept."""
    size = len(gram.high)
    root, kept = _by_halves(gram, np.eye(size), measure, rounding)
    return _polished(gram, root) if np.abs(root.high).max(initial=0) > SUSPECT_WEIGHT else root, kept


def _by_halves(gram: Wide, basis: Array, measure: Measure, rounding: Array) -> tuple[Wide, Array]:
    """Halves the columns until LAPACK can take each part. `basis` gives gram's columns in terms of the original's."""
    size = len(gram.high)
    root = inverse_root(gram.high, rounding, MOST_INFLATION_TO_POLISH, basis)
    if root is not None and _have_unit_length(basis @ root, measure):
        return _polished(gram, Wide(root)), np.ones(size, dtype=bool)
    if size == 1 or (gram.high.diagonal() <= (rounding @ np.abs(basis)) ** 2).all():
        return Wide(np.zeros((size, 0))), np.zeros(size, dtype=bool)

    head, tail = slice(size // 2), slice(size // 2, size)
    first, first_kept = _by_halves(gram[head, head], basis[:, head], measure, rounding)
    overlap = first.T @ gram[head, tail]
    explained = first @ overlap
    remainder = gram[tail, tail] - overlap.T @ overlap
    second, second_kept = _by_halves(remainder, basis[:, tail] - basis[:, head] @ explained.high, measure, rounding)

    kept, rank = np.concatenate([first_kept, second_kept]), first_kept.sum()
    whole = Wide(np.zeros((size, kept.sum())))
    whole[head, :rank], whole[head, rank:], whole[tail, rank:] = first, -(explained @ second), second
    return whole, kept


def _have_unit_length(combinations: Array, measure: Measure) -> bool:
    """Rounding in long sums, or in a remainder of remainders, can pass for a tiny column. The rows expose that."""
    weights = np.abs(combinations).max(axis=0, initial=0)
    suspects = combinations[:, weights > SUSPECT_WEIGHT]
    return not suspects.size or bool((np.abs(measure(suspects) - 1) < MOST_LENGTH_ERROR).all())


def _cholesky_inverse(gram: Array) -> Array | None:
    if not len(gram):
        return gram
    factor, failed = lapack.dpotrf(gram.T, lower=True)
    return None if failed else np.asarray(lapack.dtrtri(factor, lower=True, overwrite_c=True)[0].T)


def _inverse_around(gram: Array, apart: Array) -> Array | None:
    """Columns that share no row need no factorising, so a thousand levels cost no more than one."""
    own, rest = np.flatnonzero(apart), np.flatnonzero(~apart)
    diagonal, overlap = gram[own, own], gram[np.ix_(own, rest)]
    explained = overlap / diagonal[:, None]
    inner = _cholesky_inverse(gram[np.ix_(rest, rest)] - overlap.T @ explained)
    if inner is None:
        return None
    root = np.zeros(gram.shape)
    root[own, own], root[np.ix_(own, rest)], root[np.ix_(rest, rest)] = diagonal**-0.5, -explained @ inner, inner
    return root


def _polished(gram: Wide, root: Wide) -> Wide:
    """Newton's method on W'GW = I, which squares the error at each step."""
    identity = np.eye(root.high.shape[1])
    for _ in range(MOST_POLISHES):
        product = root.T @ (gram @ root)
        error = (product.high - identity) + product.low
        root = root - root.high @ (np.triu(error) * (1 - identity / 2))
        if np.abs(error).max(initial=0) < POLISHED:
            break
    return root
