"""The remedies that several checks share: another scale for a predictor or for the response."""

from collections.abc import Iterator

from regression.design import edit, edits
from regression.design.columns import column_in
from regression.design.edit import Edit
from regression.design.spec import ModelSpec
from regression.models.family import family_named
from regression.models.fit import Fit
from regression.reading.table import kind_of


def log_of(fit: Fit, name: str) -> Edit:
    """The log that suits a predictor, or the response, on the rows used."""
    return edit.take_log(fit.spec, fit.design.frame(None, [name])[name])


def log_of_predictor(fit: Fit, name: str) -> Iterator[Edit]:
    if not edits.forms(fit.spec)[name].is_transformed and fit.design.kinds[name] == "number":
        yield log_of(fit, name)


def response_scales(fit: Fit) -> Iterator[Edit]:
    """Another kind of model if the family knows a better one, and otherwise a log or a square root."""
    spec, name = fit.spec, fit.spec.response.column
    response = column_in(fit.design.data, name)
    if better := fit.family.better_model(response):
        switch = edit.switch_model(spec, better, family_named(better).wording.switch)
        if switch.spec.weights == spec.weights:
            yield switch
    elif may_rescale_response(spec) and kind_of(response) == "number":
        yield log_of(fit, name)
        yield edit.rescale(spec, name, "sqrt")


def may_rescale_response(spec: ModelSpec) -> bool:
    return spec.takes("transform") and not spec.response.is_transformed
