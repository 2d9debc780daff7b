"""The words that mark a row as a total or a subtotal."""

import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

TOTALS = (
    r"(?:grand |sub-?)?total(?:s|e|es|t| général| general| geral)?|sum|summe|gesamt(?:summe|ergebnis)?|insgesamt"
    r"|totaal|suma|soma|somme|razem|ogółem|celkem|toplam|(?:общий )?итого?|всего|合计|总计|小计|合計|総計|總計|합계"
)
# "North Total" or "Total for North". PyArrow reads this pattern too.
SUBTOTALS = rf"(.*?[^ :-])[ :-]+(?:{TOTALS})|(?:{TOTALS})[ :-]+(?:(?:for|of|по) )?(.+)"
TOTAL_LABEL = re.compile(rf"\W*(?:{TOTALS})\W*", re.IGNORECASE)


def subtotals(levels: pa.StringArray, columns: Iterable[pa.StringArray]) -> list[str]:
    """The levels such as "North Total", where one of `columns` has "North". "Total Energies" is a company."""
    found = levels.filter(pc.match_substring_regex(levels, f"(?i)^(?:{SUBTOTALS})$")).to_pylist()
    matches = (re.fullmatch(SUBTOTALS, level, re.IGNORECASE) for level in found if not TOTAL_LABEL.fullmatch(level))
    groups = {match[0]: match[1] or match[2] for match in matches if match}
    if not groups:
        return []
    names = pa.array(groups.values())
    known = {name for cells in columns for name in cells.filter(pc.is_in(cells, names)).unique().to_pylist()}
    return [level for level, group in groups.items() if group in known]
