"""What a penalty adds to a fit's uncertainty.

The covariance is Bayesian, as in mgcv: it holds the bias that the penalty may cause as well as the sampling error.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from regression.design.design import Design
from regression.numerics.arrays import Array
from regression.numerics.least_squares import Span


class _Group(NamedTuple):
    """The penalised columns of one term."""

    columns: Array
    is_levels: bool
    df: float
    information: float  # The degrees of freedom with which the group's variance is known.


@dataclass(frozen=True, eq=False)
class Pull:
    design: Design
    root: Array  # (p, rank): times its transpose, it inverts X'WX plus the ridge
    ridge: Array  # (p,)
    coefficients: Array  # (p,)
    spread: float  # Of the errors.

    @classmethod
    def of(cls, design: Design, span: Span, coefficients: Array, spread: float) -> "Pull | None":
        return None if span.ridge is None else cls(design, span.root, span.ridge, coefficients, spread)

    def bias(self, columns: Array) -> Array:
        """(p, k): a root of the covariance that the penalty on these columns accounts for."""
        return np.asarray(self.root @ (self._held(columns).T * self.spread))

    @cached_property
    def doubt(self) -> Array:
        """(p, groups): how far each term moves when its variance moves by one standard error (Kackar and Harville).

        Without it, a curve that comes out straight would claim to be surely straight.
        """
        moves = np.zeros((len(self.ridge), len(self._groups)))
        for move, (columns, _, _, information) in zip(moves.T, self._groups, strict=True):
            rows = self.root[columns]
            move[columns] = rows @ ((self.ridge * self.coefficients)[columns] @ rows) * np.sqrt(2 / information)
        return moves

    @property
    def variances(self) -> Array:
        """(p,): of the distribution that each penalised coefficient is drawn from, and zero for the others."""
        return np.asarray(self.spread**2 / np.where(self.ridge > 0, self.ridge, np.inf))

    def df_of(
        self, errors: Array, unknown: Array | float, lengths_along: Callable[[Array], Array], df: Array | float
    ) -> Array:
        """Satterthwaite's: an estimate that rests on the spread between a few levels has about as few.

        `unknown` is the part of the errors that comes from levels which the data lack.
        """
        inverse, left = np.zeros(len(errors)), np.ones(len(errors))
        for group, bias in self._biases_of_levels:
            share = (np.hypot(lengths_along(bias), unknown) / np.where(errors > 0, errors, np.inf)) ** 2
            # With no spread found between the levels there is no information, but the levels still count.
            levels = max(group.df**2 / group.information, 1.0)
            inverse, left = inverse + np.minimum(share**2 / group.information, share / levels), left - share
        with np.errstate(divide="ignore"):
            return np.asarray(np.fmin(1 / (inverse + np.maximum(left, 0) ** 2 / df), df))

    def _held(self, columns: Array) -> Array:
        return np.asarray(self.root[columns] * np.sqrt(self.ridge[columns])[:, None])

    @cached_property
    def _groups(self) -> list[_Group]:
        groups = []
        for term in self.design.terms:
            if len(columns := np.flatnonzero(self.ridge[term.columns]) + term.columns.start):
                held = self._held(columns)
                used = np.eye(len(columns)) - held @ held.T
                is_levels = all(factor.shrunk and factor.categorical for factor in term.factors)
                information = max(float(np.sum(used**2)), np.finfo(float).eps ** 2)
                groups.append(_Group(columns, is_levels, float(np.trace(used)), information))
        return groups

    @cached_property
    def _biases_of_levels(self) -> list[tuple[_Group, Array]]:
        return [(group, self.bias(group.columns)) for group in self._groups if group.is_levels]
