"""The Report page's downloads. Each file is built on its click, outside the session, from values captured here."""

from collections.abc import Callable

import streamlit as st

from regression.analysis.diagnostics.diagnosis import diagnose
from regression.analysis.plans.plan import Pin
from regression.messages import RegressionError, counted
from regression.present.blocks import Block, Report
from regression.present.compare import answer
from regression.present.exports.csv_file import csv_bytes
from regression.present.exports.excel_file import MOST_SHEET_ROWS, excel_bytes
from regression.present.exports.html_file import html_bytes
from regression.present.exports.report import build_report, per_row_results
from regression.present.exports.saved import SavedAnalysis, to_json
from regression.present.exports.script import python_script
from regression.present.exports.word_file import word_bytes
from regression.ui import state, text, widgets
from regression.ui.cache import Analysis
from regression.ui.compare.pins import lineup_of
from regression.ui.compare.running import Options, chosen_options, contest, times_of
from regression.ui.data import picker
from regression.ui.search import building
from regression.ui.shell import needs

SLOW_WORKBOOK_CELLS = 1_000_000


def hand_over() -> None:
    analysis = needs.analysis()
    fit, source, pins, options = analysis.fit, analysis.data.source, state.plan().pins, chosen_options(analysis)
    rows = len(fit.design.data)

    def report() -> Report:
        return analysis.get(_report, analysis, pins, options)

    text.prose(
        "The report has the findings in words, the equation, the tables, the checks, the "
        "contest with KNN, and how the rows were read, filtered and excluded."
    )
    with st.container(horizontal=True):
        about = "One file with plots, for any browser, offline or in print. Its plots carry data points from your rows."
        _card("Web page (HTML)", about, "report.html", lambda: html_bytes(report()), "primary")
        about = "The sentences, and tables that can be edited. No plots."
        _card("Word document", about, "report.docx", lambda: word_bytes(report()))
        about, columns = "The tables and every row's data and results, as real numbers.", fit.spec.columns
        if rows > MOST_SHEET_ROWS:
            about = f"The tables, as real numbers. A sheet cannot hold your {rows:,} rows: take the per-row CSV too."
        elif rows * len(columns) > SLOW_WORKBOOK_CELLS:
            about = "The tables and every row's results, which can take a minute. The per-row CSV adds the predictors."
            columns = columns[:1]
        _card("Excel workbook", about, "report.xlsx", lambda: excel_bytes(report(), per_row_results(fit, columns)))
    with st.container(horizontal=True):
        about = f"The data, fitted value, residual and influence of {counted(rows, 'row')}."
        _card("Per-row CSV", about, "per-row-results.csv", lambda: csv_bytes(per_row_results(fit, fit.spec.columns)))
        about = f"Reproduces the numbers from {source.name}, with the regression package."
        script = python_script(source.name, analysis.data.preparation, fit.spec)
        _card("Python script", about, "analysis.py", script.encode)
        if source.sample or source.name == picker.PASTED:
            _card("Data file", "The script and a saved analysis both need it.", source.name, lambda: source.content)


def save_and_reopen() -> None:
    work = state.work()
    assert work.source is not None
    saved = SavedAnalysis(work.source.name, work.source.digest, work.plan)
    text.prose(
        "A saved analysis holds your choices, pinned models and settings, and none of your rows. Open it with the "
        "same data for the same numbers, or with next month's file to refit the same model."
    )
    widgets.download("Save this analysis", "analysis.json", to_json(saved).encode, type="primary")
    picker.uploader("Reopen a saved analysis")


def _card(title: str, about: str, file_name: str, make: Callable[[], bytes], kind: str = "secondary") -> None:
    with st.container(border=True, height="stretch"):
        widgets.download(title, file_name, make, type=kind, width="stretch")
        text.prose(about)


def _report(analysis: Analysis, pins: tuple[Pin, ...], options: Options) -> Report:
    data, fit = analysis.data, analysis.fit
    try:
        result = contest(analysis, options)
        verdict = [*answer.verdict(result, times_of(analysis).usual), answer.error_picture(result)]
    except RegressionError as error:
        verdict = [answer.no_contest(error)]
    others: list[Block] = []
    if pins:
        lineup = lineup_of(analysis, pins, options.time)
        others = [
            *(block for own in lineup.contenders for block in answer.contender(own)),
            *answer.lineup_tables(lineup),
        ]
    checks, built = analysis.get(diagnose, fit), building.report_blocks(analysis, options)
    return build_report(data.source.name, data.table, data.preparation, fit, checks, verdict, others, built)
