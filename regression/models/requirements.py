"""What a design must have before any family can fit it."""

import numpy as np

from regression.design.design import Design
from regression.messages import RegressionError, counted, listing
from regression.numerics.reml import FREE

MOST_COLUMNS_TO_TRY = 500


def require_varying_response(design: Design) -> None:
    if design.response.spread <= design.response.last_digit / 4:
        raise RegressionError(
            f"The response “{design.spec.response.column}” is constant: it has the same value in every row used, "
            "so there is nothing to explain. Choose another response."
        )


def require_room_to_fit(design: Design) -> None:
    """A narrow design may yet fit once its redundant columns are known. A wide one is not worth the attempt."""
    penalties = design.basis.penalties
    free = design.matrix.p if penalties is None else int(np.count_nonzero(penalties.groups == FREE))
    require_enough_rows(design, 1 if free <= MOST_COLUMNS_TO_TRY else free)


def require_enough_rows(design: Design, coefficients: int) -> None:
    if design.n > coefficients:
        return
    lost = len(design.data) - design.n
    blanks = f" ({lost:,} more lack a value in {listing([f'“{name}”' for name in design.left_out])})" if lost else ""
    raise RegressionError(
        f"Too few rows: {counted(design.matrix.p, 'coefficient')} cannot be estimated from "
        f"{counted(design.n, 'usable row')}{blanks}. Use fewer terms or more rows, and no ID column."
    )
