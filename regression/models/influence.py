"""How much single rows bear on a fit."""

import numpy as np

from regression.numerics.arrays import Array

LEAST_ROOM = 1e-10


def room_beside(leverage: Array, unjudged: float = np.nan) -> Array:
    """One less the leverage. A row with leverage 1 is fitted exactly whatever its value, so it cannot be judged."""
    room: Array = 1 - leverage
    room[room <= LEAST_ROOM] = unjudged
    return room


def cooks_distances(squares: Array, leverage: Array, room: Array, rank: float) -> Array:
    """`squares` are of the standardised residuals."""
    return np.asarray(squares * leverage / room / max(rank, 1))


def leverage_at_unit_cooks(studentized: Array, df_residual: float, rank: float) -> Array:
    """The leverage at which these least-squares residuals have a Cook's distance of 1."""
    squares = df_residual * studentized**2 / (df_residual - 1 + studentized**2)
    return np.asarray(1 / (1 + squares / max(rank, 1)))
