"""The choice of one predictor to lead the sentences, the plot and the report."""

from regression.models.fit import Fit
from regression.present import names
from regression.ui import bound, editing

NO_FOCUS = ""


def choose_focus(fit: Fit) -> None:
    if len(fit.spec.inputs) < 2:
        return
    labels = {key: names.heading(fit, key) for key in fit.spec.inputs}
    if len({*labels.values()}) < len(labels):
        labels = {key: key for key in labels}
    with bound.group("focus"):
        bound.one_of(
            "What I care about",
            {NO_FOCUS: "Whatever matters most", **labels},
            key="focus",
            value=fit.spec.focus or NO_FOCUS,
            on_edit=lambda key: editing.set_settings(focus=key or None),
        )
