"""Runs the checks that a fit's family names: wild rows first, then patterns in the rest."""

from dataclasses import replace

from regression.analysis.diagnostics.checks.check import SEVERITY, Check, Unchecked, wild_positions
from regression.analysis.diagnostics.checks.leverage import crowding
from regression.analysis.diagnostics.evidence import Evidence
from regression.analysis.diagnostics.registry import entry_of
from regression.analysis.diagnostics.rule import Reads
from regression.models.fit import Fit, require_regression

FEWEST_SPARE_ROWS_FOR_WILD_ROWS, FEWEST_SPARE_ROWS_FOR_PATTERNS = 3, 6
LINE = 2  # Coefficients. A model with more needs as many more rows.

Checks = dict[str, Check]


def diagnose(fit: Fit) -> Checks:
    """A check for each worry, with a `verdict` of "ok", "caution" or "problem"."""
    require_regression(fit)
    evidence = Evidence(fit)
    checks = _measured(evidence, Reads.DESIGN)
    obstacle = _obstacle(fit, FEWEST_SPARE_ROWS_FOR_WILD_ROWS)
    if obstacle is None:
        checks |= _measured(evidence, Reads.EVERY_ROW)
        evidence = Evidence(fit, wild_positions(checks))
        obstacle = _obstacle(evidence.sample.fit, FEWEST_SPARE_ROWS_FOR_PATTERNS)
    if obstacle is None:
        checks |= _measured(evidence, Reads.SAMPLE)
    else:
        crowded = crowding(fit)
        checks = dict.fromkeys(fit.family.checks, obstacle) | ({"leverage": crowded} if crowded else {}) | checks
    return {name: _with_its_reach(fit, name, checks[name]) for name in fit.family.checks}


def by_urgency(checks: Checks) -> list[str]:
    """The worries that are not ok: problems before cautions, and causes before their effects."""

    def place(name: str) -> tuple[int, bool, int]:
        return -SEVERITY[checks[name].verdict], checks[name].cause is not None, entry_of(name).rule.urgency

    return sorted((name for name in checks if checks[name].verdict != "ok"), key=place)


def _measured(evidence: Evidence, reads: Reads) -> Checks:
    rules = {name: entry_of(name).rule for name in evidence.fit.family.checks}
    return {name: rule.measure(evidence) for name, rule in rules.items() if rule.reads is reads}


def _with_its_reach(fit: Fit, worry: str, check: Check) -> Check:
    found_nothing = check.verdict == "ok" and not (check.handled or check.not_checked)
    rows = min(fit.design.n * fit.family.informative_share(fit.design.y), fit.df_residual + LINE)
    is_blind = found_nothing and rows < entry_of(worry).rule.fewest_rows
    return replace(check, not_checked="too few rows") if is_blind else check


def _obstacle(fit: Fit, fewest_spare_rows: int) -> Unchecked | None:
    if fit.df_residual < fewest_spare_rows:
        return Unchecked(verdict="caution", not_checked="too few rows")
    return Unchecked(verdict="ok", not_checked="exact fit") if fit.is_exact else None
