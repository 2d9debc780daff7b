"""The contest with KNN, as sentences and tables."""

from regression.analysis.compare.contest import METHODS, Contest
from regression.analysis.compare.folds import Split
from regression.analysis.compare.related import REASON
from regression.analysis.compare.scores import LEVEL, Gap
from regression.design.names import Names
from regression.present import names, words
from regression.present.tables import Format, ResultTable

METHOD_NAMES = dict(zip(METHODS, ("Regression", "KNN", "Guess the mean"), strict=True))
SAME_WITHIN = 1e-6
MOST_TIMES = 1_000
MOST_SHARE = 0.9999  # An error that is not zero is never "100% lower".
_SCORE_NAMES = {
    "rmse": "RMSE",
    "mae": "MAE",
    "r_squared": "R²",
    "brier": "Brier score",
    "accuracy": "Accuracy",
    "auc": "AUC",
}
_HEADLINES = {
    "knn": "KNN predicts better than your regression.",
    "regression": "Your regression predicts better than KNN.",
    "tie": "Too close to call.",
}
_NO_WINNER = "Neither method clearly beats guessing the mean."
_ADVICE = {
    "knn": "The model has room to improve: try a square, a log, an interaction or fewer terms.",
    "regression": "KNN's freedom to bend gains nothing here, so keep the model that you can explain.",
    "tie": "With no clear gain from KNN, keep the model that you can explain.",
}


def headline(result: Contest) -> str:
    return _HEADLINES[result.verdict] if result.beats_mean else _NO_WINNER


def evidence(result: Contest) -> str:
    """The size of the difference, its uncertainty, and what to do."""
    ours, knn, mean = (words.outcome_difference(result.fit.design, error, 4) for error in result.scores.iloc[:, 0])
    against = result.gap("knn", "regression")
    size = (
        f"On {'later' if result.split.time else 'held-out'} rows, KNN's error ({result.score.name}) is "
        f"{knn} against the regression's {ours}: {gap_text(against)}."
    )
    if result.beats_mean:
        if against.is_lower and not result.is_lead_steady:
            return f"{size} But KNN does not lead in every stretch of time, so that may be the luck of the drift."
        if against.is_lower and result.verdict == "tie":
            return f"{size} But KNN does not clearly beat guessing the mean ({mean}), so that is no win."
        if result.gap("mean", "regression").is_lower:
            return f"{size} The regression does worse than guessing the mean ({mean}), so do not predict with it."
        return f"{size} {_ADVICE[result.verdict]}"
    return f"{size} Guessing the mean gives {mean}, so do not rely on either to predict."


def gap_text(gap: Gap) -> str:
    """'12% lower (90% interval: 5.0% lower to 18% lower)'."""
    if ratio_text(gap.low) == ratio_text(gap.high):
        return ratio_text(gap.ratio)
    return (
        f"{ratio_text(gap.ratio)} ({words.level_text(LEVEL)} interval: {ratio_text(gap.low)} to {ratio_text(gap.high)})"
    )


def ratio_text(ratio: float) -> str:
    if abs(ratio - 1) < SAME_WITHIN:
        return "the same"
    if ratio >= 2:
        return (
            f"{words.number(ratio, 2)} times as large" if ratio < MOST_TIMES else f"over {MOST_TIMES:,} times as large"
        )
    return f"{words.percent(min(abs(ratio - 1), MOST_SHARE))} {'lower' if ratio < 1 else 'higher'}"


def split_text(split: Split, called: Names) -> str:
    if split.time:
        time = names.label(called, split.time)
        return f"The later {len(split.tested):,} rows by {time} were each predicted from earlier rows only."
    whole = f", keeping each {names.label(called, split.cluster)} whole" if split.cluster else ""
    return (
        f"Each of {len(split.places):,} rows was predicted from the others, in {len(split.folds)} random folds{whole}."
    )


def scores_table(result: Contest) -> ResultTable:
    table = result.scores.rename(index=METHOD_NAMES, columns=_SCORE_NAMES).reset_index(names="Method")
    folds = split_text(result.split, result.fit.spec.names)
    caption = (
        f"{folds} The best K is {result.best_k}. KNN is scored in each fold at the K that did best "
        "in the others, so that picking K does not flatter it."
    )
    notes = (str(note) for note in result.notes if note.code != REASON)
    return ResultTable("Held-out scores", table, _score_formats(), " ".join([caption, *notes]))


def curve_table(result: Contest) -> ResultTable:
    table = result.curve.rename(columns=_SCORE_NAMES).reset_index(names="K")
    return ResultTable("KNN at each K", table, _score_formats(), split_text(result.split, result.fit.spec.names))


def _score_formats() -> dict[str, Format]:
    return {"Accuracy": words.percent, "R²": _three_places, "AUC": _three_places}


def _three_places(value: float) -> str:
    return f"{value:z.3f}".replace("-", "−") if abs(value) < 100 else words.number(value)
