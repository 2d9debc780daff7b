"""In words, what was done to the rows before any model saw them."""

from regression.messages import counted, listing
from regression.reading.preparation import Preparation


def row_choices(preparation: Preparation, most_rows: int = 8) -> list[str]:
    """A sentence for the filters and one for the exclusions, where there are any."""
    filters, excluded = preparation.filters, preparation.excluded_rows
    said = [f"Only rows where {' and '.join(map(str, filters))}."] if filters else []
    return said + ([f"{counted(len(excluded), 'row')} excluded: {listing(excluded, most_rows)}."] if excluded else [])
