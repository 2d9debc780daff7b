"""A built model's account, in the parts that the page and the report both show."""

import numpy as np
import pandas as pd

from regression.analysis.search.account import Account, FairError
from regression.analysis.search.again import is_as_built
from regression.design.edit import term_words
from regression.design.spec import ModelSpec
from regression.design.terms.kind import Steps
from regression.messages import counted
from regression.models.fit import Fit
from regression.present import names, words
from regression.present.blocks import Block, Text, alerts
from regression.present.model.summary import relative_miss
from regression.present.tables import ResultTable

NOTHING_FOUND = "The search found nothing that predicts {response} better than chance would."
OUTDATED = "The data have changed since this model was built. Build it again to see what the search finds now."


def fair_error_text(fit: Fit, fair: FairError) -> Text:
    split, score = fair.split, fit.family.score
    rows = f"groups of {names.label(fit, split.cluster)}" if split.cluster else "rows"
    if split.time:
        rows = f"later rows (by {names.label(fit, split.time)})"
    error, plain = (words.outcome_difference(fit.design, own, 3) for own in (fair.error, fair.plain_error))
    if fit.family.predicts_chances:
        result = f"the model's error ({score.name}) is {error}, against {plain} for guessing the overall share"
        if fair.chances:
            those, others = map(words.percent, fair.chances)
            given = f"the model gives cases of “{fit.design.event}” an average chance of {those}, and others {others}"
            result = f"{given} ({score.name} {error}, against {plain} for guessing the overall share)"
    elif fit.spec.response.steps is Steps.PERCENT and np.isfinite(fair.log_error):
        miss = relative_miss(fair.log_error)
        result = f"the model typically misses by {miss} ({score.name} {error}, against {plain} for the plain average)"
    else:
        result = f"the model typically misses by {error}, against {plain} for the plain average"
    return Text(f"On {rows} that the search never saw, {result}.")


def account_blocks(fit: Fit, account: Account) -> list[Block]:
    if not account.tells_of(fit.spec):
        return [Text(OUTDATED)]
    told = [note.text for note in account.notes if not note.warning]
    if account.rows_searched < fit.design.n:
        told.append(f"The search used {account.rows_searched:,} of the {fit.design.n:,} rows, and the fit uses all.")
    if not is_as_built(fit.spec):
        told.append("You have changed the model since.")
    return [*map(Text, told), steps_table(account)]


def queries(account: Account, spec: ModelSpec) -> list[Block]:
    return alerts(note for note in account.notes if set(note.columns) <= set(spec.predictors))


def smaller_text(account: Account) -> str:
    assert account.smaller is not None
    count = len(account.smaller.terms)
    smaller, whole = (_share(account.gains[place].explained) for place in (count - 1, -1))
    return f"With {counted(count, 'term')} it explains {smaller}, against {whole} with all {len(account.gains)}."


def steps_table(account: Account) -> ResultTable:
    explained = np.array([gain.explained for gain in account.gains])
    columns = {
        "Step": [term_words(gain.term) for gain in account.gains],
        "Gain": np.diff(explained, prepend=0.0),
        "Explained so far": explained,
    }
    formats = dict.fromkeys(("Gain", "Explained so far"), _share)
    caption = "The share of the variation explained, with each row predicted from the others. The search saw them all."
    return ResultTable("What each step gained", pd.DataFrame(columns), formats, caption)


def _share(share: float) -> str:
    return f"{share:z.1%}".replace("-", "−")
