"""What each term of a built model gains, and the smaller model that is nearly as good."""

from collections.abc import Sequence
from dataclasses import dataclass

from regression.analysis.search.ground import Ground
from regression.analysis.search.inputs import Option
from regression.analysis.search.rounds import Outcome
from regression.analysis.search.scales import left_out_error
from regression.analysis.search.terms import term_of
from regression.analysis.search.working import Model, try_model
from regression.design.spec import Term
from regression.numerics.threads import one_blas_thread

NEARLY_AS_GOOD = 1.03  # Times the error.
SHARE_KEPT = 0.95  # Of what the whole model explains. Where that is little, 3% of the error would be most of it.
CLEARLY_FEWER = 0.75  # Times the terms.


@dataclass(frozen=True, eq=False)
class Step:
    term: Term
    model: Model  # With it and the steps before.
    is_kept: bool
    error: float  # On left-out rows, as a share of the error with no predictor.

    @property
    def explained(self) -> float:
        return 1 - self.error**2


@one_blas_thread()
def steps_of(ground: Ground, outcome: Outcome) -> list[Step]:
    """The reverse of the order in which the terms could best be spared."""
    selection, trial, model = outcome.selection.copy(), outcome.trial, dict(outcome.trial.model)
    spared: list[Option] = []
    for slot in selection.weakest_first():
        selection.apply(slot, None)
        spared += [option for option in model if option is slot]
    kept = [option for option in model if option not in spared]

    models, errors = [], []
    for option in (*spared, *reversed(kept)):
        models.append((option, dict(model)))
        errors.append(left_out_error(ground, outcome.response, trial))
        del model[option]
        trial = try_model(trial.problem, model, trial.linear, retune=False)
    plain = ground.plain_error
    steps = [
        Step(term_of(option, own[option], ground, outcome.trial.roots), own, option.is_kept, error / plain)
        for (option, own), error in zip(models, errors, strict=True)
    ]
    return steps[::-1]


def nearly_as_good(steps: Sequence[Step]) -> Step | None:
    """The first step at which to stop."""
    for count, step in enumerate(steps[: int(CLEARLY_FEWER * len(steps))], start=1):
        is_close = step.error <= NEARLY_AS_GOOD * steps[-1].error and step.explained >= SHARE_KEPT * steps[-1].explained
        if is_close and not steps[count].is_kept:
            return step
    return None
