"""One-way analysis of variance, for the checks that ask whether groups of rows differ."""

from dataclasses import dataclass

import numpy as np

from regression.models.inference import joint_p_value
from regression.numerics.arrays import Array

# Shares of a sum of squares below which only rounding is left.
LEAST_VARIATION, LEAST_WITHIN = 1e-18, 1e-14


@dataclass(frozen=True)
class Groups:
    counts: Array  # By code; zero for a code with no rows.
    means: Array
    between: float = 0.0  # The variance of the groups' true means, over the rows.
    within: float = 0.0
    p_value: float = 1.0

    @property
    def correlation(self) -> float:
        """Between two rows of one group."""
        return self.between / (self.between + self.within) if self.between else 0.0


def compare_groups(values: Array, codes: Array) -> Groups:
    codes = codes.astype(np.intp, copy=False)
    counts = np.bincount(codes)
    means = np.bincount(codes, values) / np.maximum(counts, 1)
    n, df, centred = len(values), int(np.count_nonzero(counts)) - 1, values - values.mean()
    total, explained = float(centred @ centred), float(counts @ (means - values.mean()) ** 2)
    if not 0 < df < n - 1 or total <= LEAST_VARIATION * float(values @ values):
        return Groups(counts, means)
    within = max(total - explained, LEAST_WITHIN * total) / (n - df - 1)
    between = max(explained - df * within, 0.0) / n
    return Groups(counts, means, between, within, joint_p_value(explained / within, df, n - df - 1))
