"""One contract for the shipped term kinds, and for three that the package has never heard of."""

import ast
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import regression as rg
from regression.analysis.diagnostics.remedies import advice_on
from regression.analysis.model.contrasts import story_of
from regression.analysis.model.curves import curves
from regression.analysis.model.importance import importance
from regression.analysis.model.typical import typical_values
from regression.analysis.search.suggestions import suggest
from regression.design import edits, toggles
from regression.design.terms.kind import NumericKind, Part, Scale, Steps, Undefined, number_text
from regression.design.terms.registry import KINDS
from regression.present.model import tables
from regression.present.model.findings import equation, findings
from regression.present.model.fit_plot import fit_plot
from tests.data import close, coefficient_table, sample
from tests.models.test_seams import places


@dataclass(frozen=True)
class Hinge(NumericKind):
    """A line that bends at quantiles: several columns."""

    knots: int

    name = "hinge"

    @classmethod
    def read(cls, reader, column):
        reader.expect(",")
        return cls(reader.whole_number(1, 9))

    def learn(self, values, rows):
        def beyond(knot):
            return Part(lambda x: np.maximum(x - knot, 0), lambda x: (x >= knot).astype(float))

        knots = np.quantile(values[rows], np.arange(1, self.knots + 1) / (self.knots + 1))
        return (Part(None, np.ones_like), *map(beyond, knots))


@dataclass(frozen=True)
class Squash(NumericKind):
    """An S around the median: one column."""

    width: float

    name = "squash"
    steps = Steps.UNEVEN
    takes_powers = True

    @classmethod
    def read(cls, reader, column):
        reader.expect(",")
        return cls(reader.number())

    def learn(self, values, rows):
        middle = np.median(values[rows])

        def build(x):
            return np.tanh((x - middle) / self.width)

        return (Part(build, lambda x: (1 - build(x) ** 2) / self.width),)


@dataclass(frozen=True)
class ShiftedLog(Scale):
    """Has a notation of its own, and suits a response."""

    shift: float

    name = "ln"

    @classmethod
    def read(cls, reader, column):
        reader.expect("+")
        return cls(reader.number())

    def write(self, inner):
        return f"ln({inner} + {number_text(self.shift)})"

    @property
    def undefined(self):
        return Undefined(lambda x: x <= -self.shift, "too low")

    def apply(self, values):
        return np.log(values + self.shift)

    def slope(self, values):
        return 1 / (values + self.shift)

    def inverse(self, scaled):
        return np.exp(scaled) - self.shift


@pytest.fixture(autouse=True)
def with_new_kinds(monkeypatch):
    for kind in (Hinge, Squash, ShiftedLog):
        monkeypatch.setitem(KINDS, kind.name, f"{__name__}:{kind.__name__}")


# For each way to write v: its columns by hand, from its values and those that the model was fitted to.
BY_HAND = {
    "v": lambda v, seen: [v],
    "log(v)": lambda v, seen: [np.log(v)],
    "log(v + 2.5)": lambda v, seen: [np.log(v + 2.5)],
    "sqrt(v)": lambda v, seen: [np.sqrt(v)],
    "v^3": lambda v, seen: [v**3],
    "center(log(v))^2": lambda v, seen: [(np.log(v) - np.log(seen).mean()) ** 2],
    "hinge(v, 2)": lambda v, seen: [v, *(np.maximum(v - knot, 0) for knot in np.quantile(seen, [1 / 3, 2 / 3]))],
    "squash(v, 2.5)": lambda v, seen: [np.tanh((v - np.median(seen)) / 2.5)],
    "center(squash(v, 2.5))^2": lambda v, seen: [
        (np.tanh((v - np.median(seen)) / 2.5) - np.tanh((seen - np.median(seen)) / 2.5).mean()) ** 2
    ],
    "ln(v + 1)": lambda v, seen: [np.log1p(v)],
}
TESTED_APART = ("C", "month", "weekday", "hour", "curve", "shrink")
FAMILIES = {"ols": ("y", sm.families.Gaussian()), "logit": ("event", sm.families.Binomial())}
# Rows that are left out must teach a kind nothing, so these have the largest v.
DATA = sample(5, 700)[["y", "event", "v", "z", "g"]].assign(z=lambda d: d.z.mask(d.v > 8))
USED = DATA.dropna()


@pytest.fixture(params=BY_HAND)
def form(request):
    return request.param


@pytest.fixture(params=FAMILIES)
def model(request):
    return request.param


def fitted(model, right, data=DATA):
    return getattr(rg, model)(f"{FAMILIES[model][0]} ~ {right}", data)


def by_hand(form, data, interacts=False):
    """The columns of `form + z + g`, and then of `form:g`."""
    own, dummies = BY_HAND[form](data.v.to_numpy(), USED.v.to_numpy()), [data.g == "b", data.g == "c"]
    products = [column * dummy for column in own for dummy in dummies] if interacts else []
    return np.column_stack([np.ones(len(data)), *own, data.z, *dummies, *products]).astype(float)


def twin(model, matrix):
    response, family = FAMILIES[model]
    return sm.GLM(USED[response].to_numpy(float), matrix, family).fit(tol=1e-14, use_t=model == "ols")


def test_every_shipped_kind_is_under_contract():
    assert all(any(f"{name}(" in form for form in BY_HAND) for name in KINDS if name not in TESTED_APART)


@pytest.mark.parametrize("written", [*BY_HAND, "C(v)", 'C(v, baseline="2")', "squash(`a b`, -0.0000001)"])
def test_a_kind_is_written_as_it_was_read(written):
    spec = rg.parse_formula(f"y ~ {written.replace(', ', ' ,')}:z")
    assert spec.formula == f"y ~ {written}:z"
    assert rg.parse_formula(spec.formula) == spec


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ hinge(v)", "expected “,”"),
        ("y ~ hinge(v, 2.5)", r"at “2.5\)” .* a whole number from 1 to 9"),
        ("y ~ squash(v, z)", "expected a number"),
        (f"y ~ squash(v, {'9' * 400})", "expected a number"),
        ("y ~ hinge(v, 2)^2", "a power must be"),
        ("y ~ center(hinge(v, 2))", r"cannot be applied to hinge\(v, 2\)"),
        ("y ~ hinge(log(v), 2)", r"cannot be applied to log\(v\)"),
        ("y ~ hinge(g, 2)", "needs numbers"),
        ("squash(y, 2) ~ v", "The response must be"),
        ("y ~ ln(z + 1)", r"ln\(z \+ 1\) does not exist where “z” is too low"),
        ("y ~ spline(v)", "log, sqrt, center, curve, shrink, C, month, weekday, hour, hinge, squash, ln and I"),
    ],
    ids=lambda value: value[:30],
)
def test_a_misused_kind_is_refused(formula, message):
    with pytest.raises(rg.RegressionError, match=message):
        rg.ols(formula, DATA)


@pytest.mark.parametrize("interacts", [False, True])
def test_fits_and_predictions_agree_with_statsmodels(model, form, interacts):
    fit = fitted(model, f"{form} + z + g + {form}:g" if interacts else f"{form} + z + g")
    oracle = twin(model, by_hand(form, USED, interacts))
    close(fit.coefficients, coefficient_table(oracle), 1e-6)
    new = USED[:9].assign(v=np.linspace(0.5, 12, 9))
    close(fit.predict(new).prediction, oracle.predict(by_hand(form, new, interacts)), 1e-7)


def test_several_columns_are_numbered_and_multiply_out():
    fit = rg.ols("y ~ hinge(v, 1) * hinge(z, 1)", DATA)
    left, right = (np.array([own, np.maximum(own - own.median(), 0)]) for own in (USED.v, USED.z))
    matrix = np.column_stack([np.ones(len(USED)), *left, *right, *(a * b for b in right for a in left)])
    close(fit.coefficients, coefficient_table(twin("ols", matrix)), 1e-6)
    assert list(fit.coefficients.index[[1, 2, 6]]) == [
        "hinge(v, 1)[1]",
        "hinge(v, 1)[2]",
        "hinge(v, 1)[2]:hinge(z, 1)[1]",
    ]


def test_a_case_outside_a_kind_s_domain_gets_a_reason():
    told = rg.ols("y ~ ln(v + 1)", DATA).predict(pd.DataFrame({"v": [-1, 1]}))
    assert list(told.note) == ["“v” is too low: it has no ln.", ""]
    assert list(told.prediction.isna()) == [True, False]


def test_a_term_is_tested_and_compared_as_a_whole(model, form):
    smaller, fit = fitted(model, "z + g"), fitted(model, f"{form} + z + g")
    matrix, width = by_hand(form, USED), len(BY_HAND[form](USED.v, USED.v))
    whole, without = twin(model, matrix), twin(model, np.delete(matrix, range(1, 1 + width), axis=1))
    gain = without.deviance - whole.deviance
    expected = [width, gain / whole.scale / width if model == "ols" else gain]
    close(rg.anova(fit).loc[form, ["df", "statistic"]], expected, 1e-6)
    close(rg.compare([smaller, fit]).tests[["df", "statistic"]].iloc[0], expected, 1e-6)


def test_the_average_effect_is_the_slope_of_the_predictions(model, form):
    fit, step = fitted(model, f"{form} * g + z"), 1e-8
    low, high = (fit.predict(USED.assign(v=USED.v + shift), flags=False).prediction for shift in (0, step))
    close(rg.marginal_effects(fit).estimate["v"], np.mean(high - low) / step, 1e-4)


def test_the_vif_is_that_of_all_the_term_s_columns(form):
    width = len(BY_HAND[form](USED.v, USED.v))
    correlations = np.corrcoef(by_hand(form, USED)[:, 1:].T)
    own, others = np.linalg.det(correlations[:width, :width]), np.linalg.det(correlations[width:, width:])
    close(rg.vif(fitted("ols", f"{form} + z + g")).loc[form], [width, own * others / np.linalg.det(correlations)])


def test_each_fold_learns_from_its_own_training_rows(model, form):
    right = f"{form} + z + g"
    rows = rg.compare_knn(fitted(model, right), max_k=5, folds=2).predictions
    tested = rows[rows.fold == 1]
    trained = fitted(model, right, USED.drop(tested.index))
    close(tested.regression, trained.predict(USED.loc[tested.index]).prediction)


def test_a_sentence_gives_the_difference_of_two_predictions(form):
    fit = fitted("ols", f"{form} + z + g")
    typical = typical_values(fit)
    contrast = story_of(typical, "v").contrasts[0]
    before, after = fit.predict(typical.frame({"v": [contrast.start, contrast.end]}, 2)).prediction
    close(contrast.change, after - before)
    moves = {"v": "step", "log(v)": "percent", "sqrt(v)": "range", "squash(v, 2.5)": "range", "ln(v + 1)": "range"}
    moves["log(v + 2.5)"] = "range"
    assert contrast.move == moves.get(form, "local")


def test_words_tables_and_the_plot_hold_the_term(model, form):
    fit = fitted(model, f"{form} * g + z")
    typical = typical_values(fit)
    assert any(re.search(r"in v\b|when v is ", finding.lead) for finding in findings(typical, 3))
    assert f"·{form}" in equation(fit)
    assert form in set(tables.term_table(fit).values.Term)
    assert set(fit.coefficients.index) < set(tables.coefficient_table(fit).values.Term)
    assert np.isfinite(importance(fit).loc["v"]).all()

    drawn = curves(typical, "v", None)
    line = fit_plot(typical, drawn).data[-1]
    close(line.y, fit.predict(typical.frame({"v": line.x - (drawn.log_shift or 0)}, len(line.x))).prediction)


def test_the_right_form_is_not_said_to_miss_a_curve(model, form):
    rng, linear = np.random.default_rng(0), by_hand(form, USED)[:, 1]
    linear = (linear - linear.mean()) / linear.std() + 0.5 * USED.z
    data = USED.assign(y=linear + rng.normal(size=len(USED)), event=rng.binomial(1, 1 / (1 + np.exp(-linear))))
    fit = fitted(model, f"{form} + z + g", data)
    checks = rg.diagnose(fit)
    assert ("curve", ("v",)) in [(tried.kind, tried.columns) for tried in checks["linearity"].tried]
    assert "curve" not in [missing.kind for missing in checks["linearity"].missing]
    assert all(rg.check_sentences(fit, checks).values())


def test_a_missing_curve_is_found_and_whatever_is_offered_helps(form):
    fit = fitted("ols", f"{form} + z", USED.assign(y=USED.y + 3 * np.sin(1.5 * USED.v)))
    checks = rg.diagnose(fit)
    assert checks["linearity"].missing[0].columns == ("v",)
    assert all(trial.errors[1] < trial.errors[0] for trial in advice_on(fit, checks, "linearity").remedies)
    assert all(suggestion.gap.ratio < 1 for suggestion in suggest(fit).best)


def test_a_new_scale_suits_the_response():
    fit, plain = rg.ols("ln(y + 1) ~ v", DATA), rg.ols("y ~ v", DATA)
    by_column = rg.ols("log(more) ~ v", DATA.assign(more=DATA.y + 1))
    close(fit.predict(USED, original_units=True).prediction + 1, by_column.predict(USED, True).prediction)
    jacobian = -np.log1p(DATA.y).sum()
    close(rg.compare([fit, plain]).statistics.loc["aic"].iloc[0], fit.statistics.aic - 2 * jacobian)
    typical = typical_values(fit)
    contrast = story_of(typical, "v").contrasts[0]
    before, after = fit.predict(typical.frame({"v": [contrast.start, contrast.end]}, 2), True).prediction
    close(contrast.change, after - before)


@pytest.mark.parametrize(
    ("toggle", "right"),
    [(toggles.SQUARED, "v + v^2"), (toggles.LOG, "log(v)"), (toggles.CENTRED, "hinge(v, 2)")],
)
def test_a_toggle_leaves_a_formula_that_can_be_read(toggle, right):
    assert toggle.turned_on(rg.parse_formula("y ~ hinge(v, 2)"), "v", DATA).formula == f"y ~ {right}"


@pytest.mark.parametrize(
    ("lower", "higher"),
    [("log(v)", "log(v)^2"), ("squash(v, 1)^2", "squash(v, 1)^3"), ("hinge(v, 2)", "hinge(v, 2)"), ("C(v)", "C(v)")],
)
def test_a_form_knows_the_next_and_the_one_before(lower, higher):
    first, second = (edits.forms(rg.parse_formula(f"y ~ {text}"))["v"] for text in (lower, higher))
    assert (first.raised(), second.lowered()) == (second, first)


def test_no_layer_above_design_knows_how_a_factor_is_made():
    fields = {"power", "transform", "centred", "arguments"}

    def knows(node):
        if isinstance(node, ast.Attribute):
            # A score has a power too, and R² may be centred.
            return node.attr in fields and not ast.unparse(node.value).endswith(("score", "statistics"))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("replace", "Factor"):
            return len(node.args) > 1 or any(keyword.arg in fields for keyword in node.keywords)
        is_import = isinstance(node, ast.ImportFrom) and node.module.startswith("regression.design.terms.")
        return is_import and node.module != "regression.design.terms.kind"

    assert places(["models", "analysis", "present", "ui"], knows) == []


def test_the_overlap_check_sees_every_column_of_a_term():
    data = sample().assign(bent=lambda d: np.maximum(d.v - d.v.median(), 0) + d.z / 100)
    assert rg.diagnose(rg.ols("y ~ hinge(v, 1) + bent", data))["collinearity"].verdict == "problem"
