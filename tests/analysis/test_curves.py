import numpy as np

import regression as rg
from regression.analysis.model.curves import MOST_POINTS, curves, rows_to_draw
from regression.analysis.model.typical import typical_values
from tests.data import close, sample


def slopes(drawn):
    return [np.polyfit(part.x, part.prediction, 1)[0] for _, part in drawn.lines.groupby("group")]


def test_lines_are_parallel_or_not_as_the_model_says():
    data = sample()
    additive, crossed = (rg.ols(f"y ~ x {sign} h", data) for sign in "+*")
    close(slopes(curves(typical_values(additive), "x", "h")), [additive.coefficients.estimate["x"]] * 2)
    close(slopes(curves(typical_values(crossed), "x", "h")), crossed.coefficients.estimate[["x", "x:h[high]"]].cumsum())


def test_adjusted_points_miss_the_line_by_their_residuals():
    data = sample()
    fit = rg.ols("y ~ x * z + u + g", data)
    drawn = curves(typical_values(fit), "x", None)
    close(drawn.points.y - fit.predict(data.assign(**drawn.held)).prediction, fit.observations.residual)


def test_a_logistic_curve_is_drawn_over_observed_shares():
    data = sample()
    points = curves(typical_values(rg.logit("event ~ g", data)), "g", None).points
    close(points.y, data.groupby("g").event.mean())


def test_few_points_are_drawn_and_the_extremes_are_among_them():
    first, second = np.random.default_rng(0).standard_t(3, (2, 200_000))
    drawn = rows_to_draw(first, second)
    assert len(drawn) <= MOST_POINTS
    assert {*np.argsort(first)[-10:], *np.argsort(second)[:10]} <= set(drawn)


def test_a_groups_line_stops_where_its_rows_do():
    data = sample().assign(x=lambda d: d.x + 20 * (d.h == "high"))
    lines = curves(typical_values(rg.ols("y ~ x + h", data)), "x", "h").lines
    assert lines.x[lines.group == 0].max() < 10 < lines.x[lines.group == 1].min()
