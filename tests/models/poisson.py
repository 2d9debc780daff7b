"""A throwaway Poisson family. It shows that a new kind of model needs one module and one line in the registry."""

import numpy as np
from scipy.special import gammaln, xlogy

from regression.design.columns import numbers_of
from regression.design.registry import Model
from regression.design.response import Response
from regression.messages import RegressionError
from regression.models.family import Wording
from regression.models.likelihood import LikelihoodFamily, LikelihoodFit
from regression.reading.table import kind_of

ENTRY = Model(__name__, "Poisson", "a count")


class Poisson(LikelihoodFamily[LikelihoodFit]):
    name = "poisson"
    fit_class = LikelihoodFit
    wording = Wording(
        label="A count (Poisson)",
        switch="Model it as a count (Poisson)",
        fitted="Fitted {response}",
        fitted_axis="Fitted {response}",
        linear="log(expected {response})",
        linear_scale="the log of the expected {response}",
        standardised_unit="log counts",
        r_squared="McFadden's R²",
        interaction_scale="rates",
        ratio="Rate ratio",
        coefficients="Log of the expected {response}.",
    )

    def suits(self, column):
        return kind_of(column) == "number" and bool(((column.dropna() >= 0) & (column.dropna() % 1 == 0)).all())

    def read_response(self, column, spec):
        if not self.suits(column):
            raise RegressionError(f"“{column.name}” must hold whole numbers, 0 or more.")
        return Response(numbers_of(column))

    def mean(self, linear):
        return np.exp(np.clip(linear, -300, 300))

    def linear_of(self, mean):
        return float(np.log(mean))

    def slopes(self, linear):
        return self.mean(linear), self.mean(linear)

    def variance(self, mean):
        return mean

    def deviances(self, y, mean):
        return 2 * (xlogy(y, y / mean) - (y - mean))

    def open_sides(self, y):
        return np.where(y == 0, -1.0, 0.0)

    def saturated_log_likelihood(self, y):
        return float(np.sum(xlogy(y, y) - y - gammaln(y + 1)))


FAMILY = Poisson()
