"""What each lesson says. Sentences are plain text; formulas are LaTeX, and hold only x, y and numbers."""

import re
from math import floor, log10

from regression.analysis.learn.lessons import DESCENT_STEPS, Pair, Race
from regression.analysis.learn.simulated import LEVEL, NOISE, SAMPLES, TEST_ROWS, TRAINING_ROWS, Duel, Samples
from regression.messages import counted
from regression.present import words
from regression.present.model.fit_plot import sample_caption
from regression.present.words import number, percent

# Differences in the typical miss below this share are within the luck of one sample.
TIE = 0.03
FOUND = 1e-12  # As a share of TSS: this far above the least sum is only rounding.
VERY_CLOSE = 1.02
NEARLY_CRITICAL = 0.8  # As a share of the step size at which descent diverges.


def rung(value: float, spacing: float) -> str:
    """A round value, with the digits that tell it from one `spacing` away."""
    if not value:
        return "0"
    digits = floor(log10(abs(value)) + 1e-15) - floor(log10(spacing) + 0.01) + 1
    text = number(value, min(max(digits, 1), 17))
    return text.replace(",", "") if abs(value) < words.LEAST_WITH_COMMA else text


def place(pair: Pair, x: float) -> str:
    return f"where x is {rung(x, pair.x.sd / 5)}"


def rows_caption(pair: Pair) -> str:
    lost = f"Left out for blanks: {counted(pair.left_out, 'row')}." if pair.left_out else ""
    return f"{sample_caption(len(pair.rows), pair.statistics.n)} {lost}".strip()


def your_line(pair: Pair, height: float, slope: float) -> list[str]:
    yours, least = pair.squared_errors(height, slope), pair.statistics.rss
    if yours - least <= FOUND * pair.statistics.tss:
        verdict = "You found the least-squares line. No line has a smaller sum."
    elif not least:
        verdict = "These rows lie exactly on a line, so least squares gets the sum down to 0."
    elif yours < VERY_CLOSE * least:
        verdict = f"Very close: your sum is {percent(yours / least - 1)} above the least. No line can go below it."
    else:
        verdict = f"Your sum is {number(yours / least)} times that of least squares. Can you beat it?"
    return [
        "A line misses each row by some amount: its error. Square each error, so that misses above and below both "
        "count, and add them up. Least squares is the line with the smallest sum.",
        verdict,
    ]


def line_equation(pair: Pair, intercept: float, slope: float) -> str:
    digits = _digits(pair)
    return f"y = {number(intercept, digits)} {'−' if slope < 0 else '+'} {number(abs(slope), digits)}·x"


def derivation(pair: Pair) -> list[tuple[str, str]]:
    """Each step's sentence, and its formula."""
    digits = _digits(pair)
    covariance, variance, slope, x_mean, y_mean, intercept = (
        _tex(value, digits)
        for value in (pair.covariance, pair.x.sd**2, pair.slope, pair.x.mean, pair.y.mean, pair.intercept)
    )
    product = r" \times ".join(f"({factor})" if factor[0] == "-" else factor for factor in (slope, x_mean))
    return [
        (
            f"Call the intercept a and the slope b. Add up the squared errors of all {pair.statistics.n:,} rows:",
            r"\text{RSS} = \textstyle\sum (y - a - b\,x)^2",
        ),
        (
            "At the smallest sum, nudging a or b changes nothing: both derivatives are zero.",
            _aligned(
                r"\partial\,\text{RSS} / \partial a &= -2 \textstyle\sum (y - a - b\,x) = 0",
                r"\partial\,\text{RSS} / \partial b &= -2 \textstyle\sum x\,(y - a - b\,x) = 0",
            ),
        ),
        (
            "The first says that the line passes through the two averages, x̄ and ȳ. Put that into the second, and the "
            "slope is how x and y vary together (covariance) over how x varies alone (variance):",
            rf"b = \frac{{\text{{cov}}(x, y)}}{{\text{{var}}(x)}} = \frac{{{covariance}}}{{{variance}}} = {slope}",
        ),
        (
            "The intercept is then whatever takes the line through the averages:",
            _aligned(r"a &= \bar y - b\,\bar x", f"&= {y_mean} - {product}", f"&= {intercept}"),
        ),
    ]


def downhill(pair: Pair, race: Race, step: float) -> list[str]:
    critical = pair.valley.surface.critical_step
    if step > critical:
        verdict = f"Descent diverges: above a step size of {critical:.3f}, each step overshoots more than the last."
    elif race.arrival is not None:
        verdict = f"Descent gets 99.9% of the way in {counted(race.arrival, 'step')}. Now try a step size above "
        verdict += f"{critical:.3f}."
    else:
        cause = (
            "it keeps overshooting the valley's floor"
            if step > NEARLY_CRITICAL * critical
            else "its steps are too small"
        )
        verdict = f"Descent has not arrived after {DESCENT_STEPS} steps: {cause}."
    return [
        "Every point on this map is a line, and the rings join lines with the same error. Least squares is the bottom "
        "of the valley. Gradient descent feels which way is downhill, takes a step, and repeats.",
        "Newton's method also measures how the ground curves. This valley curves the same way everywhere, so its "
        "first step lands on the bottom.",
        verdict,
    ]


def variation(pair: Pair) -> tuple[str, list[str]]:
    """A paragraph, and a point for each statistic."""
    s = pair.statistics
    tss, explained, rss = (number(value, 4) for value in (s.tss, s.tss * s.r_squared, s.rss))
    if s.rss:
        test = (
            f"F = explained ÷ RSE² = {number(s.f_statistic)}. If x told us nothing about y, F would be around 1, and "
            f"would be this large in {percent(max(s.f_p_value, 1e-300))} of samples ({words.p_phrase(s.f_p_value)})."
        )
    else:
        test = "F = explained ÷ RSE² does not exist here: the rows lie exactly on the line."
    return (
        "Without x, the best guess for y is its average. Each row's distance from that has a part that the line "
        f"explains and a residual. Squared and added up, they still split exactly: the total (TSS) of {tss} is "
        f"{explained} explained plus {rss} residual (RSS).",
        [
            f"R² = explained ÷ TSS = {number(s.r_squared)}. The line accounts for {percent(s.r_squared)} of the "
            "variation in y.",
            f"RSE = √(RSS ÷ {s.df_residual:,}) = {number(s.rse)}, the typical miss. The divisor is the "
            f"{s.n:,} rows, less 2 for the intercept and slope.",
            test,
        ],
    )


def sampling(samples: Samples) -> tuple[str, list[str]]:
    first, level = samples.slopes.iloc[0], words.level_text(LEVEL)
    found = int((samples.slopes.p_value < 1 - LEVEL).sum())
    alarms = "" if samples.slope else ", all false alarms"
    return (
        f"Here we know the true line, and draw {SAMPLES} samples around it. Each gives a different answer.",
        [
            "A standard error is how much an answer varies between samples. For the average of y it is "
            f"σ/√n = {number(samples.mean_error)}, and ours vary by {number(samples.means.std(ddof=1))}. For the slope "
            f"it is {number(samples.slope_error)}, and ours vary by {number(_slope_spread(samples))}.",
            f"t is a slope over its estimated standard error. In sample 1, t = {number(first.estimate)} ÷ "
            f"{number(first.std_error)} = {number(first.statistic)}.",
            f"Its p-value ({words.p_phrase(first.p_value)}) is how often a flat true line gives a t so far from 0. "
            f"It is below {1 - LEVEL:.2f} in {found} of the samples{alarms if found else ''}.",
            f"A {level} interval catches the true slope in {level} of samples in the long run. "
            f"Here {samples.covers.sum()} of {SAMPLES} do.",
        ],
    )


def rivalry(duel: Duel) -> list[str]:
    line, knn = duel.misses.loc[duel.irrelevant].to_numpy()
    winner = "It is about even" if abs(knn / line - 1) < TIE else "KNN wins" if knn < line else "The line wins"
    return [
        f"K-nearest neighbours (KNN) assumes no shape: it averages the K most similar rows, here {duel.k}. It can "
        "follow a curve that a line misses. A small K chases noise, and a large K flattens the curve.",
        "Irrelevant predictors hurt KNN most: rows that are alike in useless ways pass for neighbours.",
        f"{winner}: on new rows, KNN typically misses by {knn:.2f} and the line by {line:.2f}.",
    ]


def duel_caption(duel: Duel) -> str:
    held = " The curves hold the others at 0." if duel.irrelevant else ""
    return (
        f"Made-up data: both learn from {TRAINING_ROWS} rows and are scored on {TEST_ROWS} others. "
        f"Dotted: the noise of {NOISE}, which nothing predicts.{held}"
    )


def _slope_spread(samples: Samples) -> float:
    """In standard errors first, since a slope's square may overflow."""
    return float((samples.slopes.estimate / samples.slope_error).std() * samples.slope_error)


def _digits(pair: Pair) -> int:
    """Far from zero, the intercept and slope·x are huge and nearly cancel, so the line needs more digits."""
    size = max(abs(pair.y.mean) / pair.y.sd, abs(pair.x.mean) / pair.x.sd, 1)
    return min(4 + floor(log10(size)), 16)


def _tex(value: float, digits: int) -> str:
    text = number(value, digits).replace("−", "-").replace(",", "{,}")
    return re.sub(r"e(-?)0*(\d+)", r" \\cdot 10^{\1\2}", text)


def _aligned(*lines: str) -> str:
    return r"\begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}"
