"""Seeded random moves, mostly made without waiting for the page, against an account of what was asked for.

For a longer search: CLICK_SEEDS="1 2 3" CLICK_MOVES=1000.
"""

import os
import random
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, reduce
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import TimeoutError as NotThere

import regression as rg
from regression.present.provenance import row_choices

SEEDS, MOVES = os.environ.get("CLICK_SEEDS", "0").split(), int(os.environ.get("CLICK_MOVES", "300"))
PAGES = ("Data", "Model", "Diagnostics", "Compare", "Predict", "Report")
TOGGLED, OPTIONAL = ("x", "z"), ("shop", "spend")
FILTERS = (rg.Filter("side", "left"), rg.Filter("shop", "d", exclude=True))
MERGE, WILD_ROW = rg.Merge("shop", ("b", "c"), "Other"), 12
TRAIL = 8
BRIEFLY = 2_000  # Milliseconds to wait for a control that an edit under way may be taking off the page.

# Whether a toggle was on is noted at the click itself, since the page may change just before it.
WATCH = """
addEventListener("click", event => {
    const pill = event.target.closest('[data-testid="stButtonGroup"] button');
    if (pill && event.isTrusted) (window.pills ??= []).push(pill.matches('[aria-pressed="true"]'));
}, true);
addEventListener("popstate", () => { window.wentBackTo = location.href; });
"""
READ_SIDEBAR = """sidebar => {
    const all = (root, selector) => [...root.querySelectorAll(selector)];
    const box = (id, label) => all(sidebar, `[data-testid="${id}"]`).find(own => own.innerText.includes(label));
    const on = '[aria-pressed="true"]';
    return {
        response: box("stSelectbox", "(response)").querySelector("input").value,
        predictors: all(box("stMultiSelect", "(predictors)"), "[data-tag]").map(tag => tag.innerText.split(" ")[0]),
        baseline: box("stSelectbox", "(baseline)")?.querySelector("input").value,
        toggles: all(sidebar, '[data-testid="stButtonGroup"]').flatMap(
            group => all(group, on).map(pill => `${group.innerText.split(/\\s/)[0]} ${pill.innerText}`)),
    };
}"""


@dataclass(frozen=True)
class Asked:
    response: str = "y"
    extras: frozenset = frozenset()
    toggles: frozenset = frozenset()  # Such as "x Squared".
    filters: tuple = ()
    is_merged: bool = False
    is_excluded: bool = False

    @property
    def formula(self):
        terms = sorted(self.extras)
        for name in TOGGLED:
            term = f"log({name})" if f"{name} Log" in self.toggles else name
            terms += [term, f"{term}^2"] if f"{name} Squared" in self.toggles else [term]
        return f"{self.response} ~ {' + '.join(terms)}"

    @property
    def preparation(self):
        return rg.Preparation(
            merges=[MERGE] if self.is_merged else [],
            filters=self.filters,
            excluded_rows=[WILD_ROW] if self.is_excluded else [],
        )

    def is_written_as(self, formula):
        return terms_of(formula) == terms_of(self.formula)


@cache
def terms_of(formula):
    spec = rg.parse_formula(formula)
    return spec.response, {tuple(factor.text() for factor in term) for term in spec.terms}


def switched(items, item, is_on):
    return items | {item} if is_on else items - {item}


def after(trails, change):
    return {trail if change(trail[-1]) == trail[-1] else (*trail, change(trail[-1])) for trail in trails}


def write_data(path):
    draw, n = np.random.default_rng(5), 160
    data = pd.DataFrame({name: draw.uniform(1, 9, n).round(2) for name in ("x", "z", "spend")})
    data["shop"], data["side"] = draw.choice([*"abcd"], n), draw.choice(["left", "right"], n)
    data["y"], data["sales"] = ((data.x + data.z).to_numpy() + draw.normal(size=(2, n))).round(2)
    data.loc[WILD_ROW - 2, ["y", "sales", "shop", "side"]] = 500, 500, "a", "left"
    data.loc[20:28, "spend"] = None
    data.to_csv(path, index=False)


class Monkey:
    """A trail is the last few states asked for, and Undo drops its last. Haste can leave several trails possible."""

    def __init__(self, visitor, path, seed):
        self.visitor, self.page, self.path, self.random = visitor, visitor.page, path, random.Random(seed)
        self.trails, self.unsettled, self.log = {(Asked(),)}, set(), []
        self.ever, self.trails_at, self.under_way = {(Asked(),)}, {}, []

    def follow(self, trails):
        self.trails = {trail[-TRAIL:] for trail in trails}
        self.unsettled |= self.trails
        self.ever |= {trail[-1:] for trail in trails}

    def asked(self, change):
        self.moved(lambda trails: after(trails, change))

    def moved(self, move):
        self.under_way.append(move)
        self.follow(move(self.trails))

    def pick(self, area, label, option):
        boxes = area.locator('[data-testid="stSelectbox"], [data-testid="stMultiSelect"]').filter(has_text=label)
        try:
            boxes.first.locator("input").click(timeout=BRIEFLY)
            self.page.get_by_role("option").filter(has_text=option).first.click(timeout=BRIEFLY)
        finally:
            self.page.keyboard.press("Escape")

    def press(self, name):
        button = self.visitor.main.get_by_role("button", name=name).first
        (button.dblclick if self.random.random() < 0.3 else button.click)(timeout=BRIEFLY)

    def go(self, name=None):
        self.page.get_by_test_id("stPageLink").get_by_text(name or self.random.choice(PAGES), exact=True).click()

    def open_form(self, tab):
        """A form is filled in on a settled page; what follows its button is not."""
        self.go("Data")
        self.visitor.settle().tab(tab)

    def toggle(self, clicks=1):
        name, label = self.random.choice(TOGGLED), self.random.choice(("Squared", "Log"))
        pill = self.visitor.sidebar.locator(f".st-key-form-{name}").get_by_text(label, exact=True)
        pill.click(click_count=clicks, delay=self.random.choice((0, 0, 120)))
        for was_on in self.page.evaluate("window.pills?.splice(0) ?? []"):
            self.log.append(f"{name} {label} {'off' if was_on else 'on'}")
            self.asked(lambda own, on=not was_on: replace(own, toggles=switched(own.toggles, f"{name} {label}", on)))

    def double_click(self):
        before = self.trails
        self.toggle(clicks=2)
        self.follow(self.trails | before)  # If both clicks arrive together, there is nothing to undo.

    def type(self):
        toggles = [f"{name} {label}" for name in TOGGLED for label in ("Squared", "Log")]
        typed = {
            "response": self.random.choice(("y", "sales")),
            "extras": frozenset(self.random.sample(OPTIONAL, self.random.randint(0, 2))),
            "toggles": frozenset(self.random.sample(toggles, self.random.randint(0, 2))),
        }
        # Unlike any text that the app writes, so that the box always reports it. The next click commits it.
        text = Asked(**typed).formula + " " * (1 + len(self.log))
        while self.visitor.formula_box.input_value() != text:  # An answer can arrive between "select all" and typing.
            self.visitor.formula_box.fill(text)
        self.asked(lambda own: replace(own, **typed))
        self.log.append(Asked(**typed).formula)
        self.random.choice((self.go, self.toggle, self.visitor.formula_box.blur))()

    def add_predictor(self):
        name = self.random.choice(OPTIONAL)
        tags = self.visitor.sidebar.locator("[data-tag]").filter(has_text=name)
        if is_there := bool(tags.count()):
            tags.get_by_role("button").click(timeout=BRIEFLY)
            self.page.keyboard.press("Escape")
        else:
            self.pick(self.visitor.sidebar, "(predictors)", name)
        self.asked(lambda own: replace(own, extras=switched(own.extras, name, not is_there)))

    def filter(self):
        self.open_form("Filter rows")
        rule, main = self.random.choice(FILTERS), self.visitor.main
        line = main.get_by_test_id("stHorizontalBlock").filter(has=self.page.get_by_text(str(rule), exact=True))
        if line.count():
            line.last.get_by_role("button", name="Remove").dblclick()
            self.asked(lambda own: replace(own, filters=tuple(other for other in own.filters if other != rule)))
            return
        self.pick(main, "Action", "Leave out" if rule.exclude else "Keep only")
        self.pick(main, "The rows where", rule.column)
        self.visitor.settle()
        if not main.locator("[data-tag]").count():
            self.pick(main, "Is one of", rule.values[0])
        self.press("Apply filter")
        self.asked(lambda own: replace(own, filters=(*own.filters, rule)))

    def merge(self):
        self.open_form("Merge levels")
        if is_merged := bool(self.visitor.main.get_by_text(str(MERGE)).count()):
            self.press("Remove")
        else:
            for level in MERGE.levels[self.visitor.main.locator("[data-tag]").count() :]:
                self.pick(self.visitor.main, "Merge these", level)
            self.press("Merge")
        self.asked(lambda own: replace(own, is_merged=not is_merged))

    def exclude(self):
        self.go("Diagnostics")
        is_excluded = "excluded" in self.visitor.settle().row_choices()
        self.press("Bring it back" if is_excluded else f"Exclude row {WILD_ROW}")
        self.asked(lambda own: replace(own, is_excluded=not is_excluded))

    def undo(self):
        self.page.locator(".st-key-undo button:visible").click(timeout=BRIEFLY)
        self.moved(lambda trails: {own for trail in trails for own in ([trail[:-1]] if trail[1:] else self.ever)})

    def back(self):
        if not self.page.evaluate("navigation.entries()[navigation.currentEntry.index - 1]?.url.includes('step=')"):
            return
        self.page.evaluate("window.wentBackTo = null; history.back()")
        try:
            url = self.page.wait_for_function("window.wentBackTo", timeout=BRIEFLY).json_value()
        except NotThere:  # The browser loaded the page anew, or gave the move up for a newer address.
            self.follow(set(self.ever))
        else:
            alike = {trail for trail in self.ever if trail[-1].is_written_as(value_in(url, "model"))}
            self.follow(self.trails_at.get(value_in(url, "step"), alike))
            # The browser sends Back at once, but an edit or Undo a moment after it is made. The latest may come second.
            target = self.trails
            for count in (1, 2):
                self.follow(self.trails | reduce(lambda own, move: move(own), self.under_way[-count:], target))

    def reload(self):
        """What had not reached the address yet was never shown as accepted."""
        self.page.reload()
        self.visitor.formula_box.wait_for()
        self.follow(set(self.unsettled))

    def play(self, moves):
        weights = {self.toggle: 6, self.type: 4, self.go: 4, self.add_predictor: 2, self.double_click: 1, self.undo: 3}
        weights |= {self.back: 2, self.filter: 1, self.merge: 0.6, self.exclude: 0.6, self.reload: 0.6}
        while moves > 0:
            self.unsettled, self.under_way = set(self.trails), []
            for move in self.random.choices(list(weights), list(weights.values()), k=self.random.randint(1, 6)):
                self.log.append(move.__name__)
                with suppress(NotThere):
                    move()
                    moves -= 1
                self.page.wait_for_timeout(self.random.choice((0, 0, 0, 30, 100, 250)))
            self.check()
            if self.random.random() < 0.5:
                self.go("Model")
                self.check()

    def check(self):
        visitor = self.visitor.settle()
        formula, rows = visitor.formula_box.input_value(), visitor.row_choices()
        story = f"{formula} | {rows} | after {self.log[-14:]} | asked for { ({trail[-1] for trail in self.trails}) }"
        self.log.append("settled")
        assert value_in(self.page.url, "model") == formula, story
        self.trails = {
            trail
            for trail in self.trails
            if trail[-1].is_written_as(formula) and " ".join(row_choices(trail[-1].preparation)) == rows
        }
        assert self.trails, story
        asked, sidebar = next(iter(self.trails))[-1], visitor.sidebar.evaluate(READ_SIDEBAR)
        shown = sidebar["response"], set(sidebar["predictors"]), set(sidebar["toggles"])
        assert shown == (asked.response, {*TOGGLED, *asked.extras}, asked.toggles), story
        if urlsplit(self.page.url).path == "/model":
            table = [line.split("\t")[:2] for line in visitor.main.locator("table.results tbody tr").all_inner_texts()]
            agrees = {own: self.has_results(own, formula, sidebar, table) for own in {t[-1] for t in self.trails}}
            self.trails = {trail for trail in self.trails if agrees[trail[-1]]}
            assert self.trails, f"{table} | {sidebar} | {story}"
        self.trails_at[value_in(self.page.url, "step")] = self.trails

    def has_results(self, asked, formula, sidebar, table):
        try:
            fit = rg.ols(formula, rg.read_table(self.path, asked.preparation).data)
        except rg.RegressionError:  # Its baseline is a level of another trail's.
            return False
        shown = {label: float(text.replace("−", "-").replace(",", "")) for label, text in table if "(base" not in label}
        levels = fit.design.levels.get("shop")
        baseline = levels and f"{levels.names[levels.baseline]} ({levels.counts[levels.baseline]})"
        is_right = shown == pytest.approx(fit.coefficients.estimate.to_dict(), rel=1e-3)
        return is_right and sidebar.get("baseline") == baseline


def value_in(url, name):
    return parse_qs(urlsplit(url).query)[name][0]


@pytest.mark.parametrize("seed", SEEDS)
def test_sidebar_formula_address_and_results_agree_and_keep_every_edit(visitor, tmp_path, seed):
    write_data(tmp_path / "shops.csv")
    visitor.context.add_init_script(WATCH)
    visitor.page.set_viewport_size({"width": 1366, "height": 1100})
    visitor.open("/model?model=y~x%2Bz").upload(tmp_path / "shops.csv")
    Monkey(visitor, tmp_path / "shops.csv", seed).play(MOVES)
