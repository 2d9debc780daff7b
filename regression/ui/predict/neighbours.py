"""KNN's answer for one case, with the neighbours that it used."""

import pandas as pd

from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.knn import KnnFit
from regression.present.compare import findings
from regression.present.predict import neighbours as knn_findings
from regression.ui import text, widgets
from regression.ui.cache import Analysis
from regression.ui.compare.running import contest_with_progress


def show(analysis: Analysis, fit: Fit, case: pd.DataFrame) -> None:
    """`case` is one row of values for the predictors of `fit`, which lacks any redundant ones."""
    design = fit.design
    try:
        result = contest_with_progress(analysis)
        neighbours = analysis.get(KnnFit, design, result.best_k, result.standardize).neighbours(case)
    except RegressionError as error:
        text.alert(f"KNN has no prediction. {error}", "info")
        return
    text.prose(knn_findings.prediction_text(design, result.best_k, neighbours))
    text.caption(f"K = {result.best_k} did best on the Compare page. Its verdict: {findings.headline(result)}")
    widgets.table(knn_findings.neighbours_table(design, neighbours))
