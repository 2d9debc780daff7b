import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.analysis.model.curves import MOST_POINTS, curves, rows_to_draw
from regression.analysis.model.grouping import default_along, default_grouping
from regression.analysis.model.typical import typical_values
from regression.present.model.fit_plot import fit_caption, fit_plot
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


@pytest.mark.parametrize(("gap", "expected"), [(0, None), (0.05, None), (2, "side")])
def test_a_plot_is_split_only_where_the_lines_would_differ(gap, expected):
    draw, n = np.random.default_rng(0), 50_000
    data = pd.DataFrame({"x": draw.normal(size=n), "side": draw.choice(["left", "right"], n)})
    data["y"] = data.x + gap * (data.side == "left") + draw.normal(size=n)
    assert default_grouping(typical_values(rg.ols("y ~ x + side", data)), "x") == expected


def test_lines_for_hours_are_spread_over_the_day():
    data = sample().assign(hour=np.arange(300) % 24)
    drawn = curves(typical_values(rg.ols("y ~ x + C(hour)", data)), "x", "hour")
    assert drawn.groups == ["2", "7", "12", "16", "21"]
    assert set(data.hour[drawn.points.index]) == {2, 7, 12, 16, 21}


def test_raw_points_are_the_data_and_the_caption_says_which_are_drawn():
    typical = typical_values(rg.ols("y ~ x + z", sample()))
    raw = curves(typical, "x", None, raw=True)
    close(raw.points.y, sample().y)
    assert "Dots are raw" in fit_caption(typical, raw)
    assert "Dots are adjusted to where z is" in fit_caption(typical, curves(typical, "x", None))


@pytest.mark.parametrize(
    ("by", "ranges", "dotted"), [(None, None, 2), (None, False, 0), ("h", None, 0), ("h", True, 4)]
)
def test_prediction_bands_start_off_with_several_groups(by, ranges, dotted):
    typical = typical_values(rg.ols("y ~ x + h", sample()))
    figure = fit_plot(typical, curves(typical, "x", by), ranges=ranges)
    assert sum(trace.line.dash == "dot" for trace in figure.data) == dotted


@pytest.mark.parametrize(("form", "shift"), [("log(size)", 0), ("log(size + 1)", 1)])
def test_a_logged_predictor_is_straight_along_a_log_axis_labelled_in_its_own_values(form, shift):
    typical = typical_values(rg.ols(f"y ~ {form}", sample().assign(size=np.geomspace(1, 5000, 300) - shift)))
    figure = fit_plot(typical, curves(typical, "size", None))
    axis, line = figure.layout.xaxis, figure.data[-1]
    assert axis.type == "log"
    close(abs(np.corrcoef(np.log(line.x), line.y)[0, 1]), 1)
    assert axis.tickvals[axis.ticktext.index("100")] == 100 + shift


def test_logs_on_both_sides_get_two_log_axes():
    for response, expected in (("log(u)", "log"), ("u", None)):
        typical = typical_values(rg.ols(f"{response} ~ log(size)", sample().assign(size=np.arange(1, 301))))
        assert fit_plot(typical, curves(typical, "size", None)).layout.yaxis.type == expected


@pytest.mark.parametrize(("levels", "along"), [(3, "x"), (12, "town")])
def test_the_plot_shows_the_predictor_that_matters_most(levels, along):
    town = np.arange(300) % levels
    data = sample().assign(town=[f"T{own}" for own in town], y=lambda d: d.y + 20 * town)
    assert default_along(typical_values(rg.ols("y ~ x + town", data))) == along
