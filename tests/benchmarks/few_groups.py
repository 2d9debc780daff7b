"""How clustered errors hold with a few unequal groups: python -m tests.benchmarks.few_groups [RUNS]."""

import sys

import numpy as np
import pandas as pd
from scipy.special import expit

import regression as rg
from regression.models.separation import SeparationError

GROUPS = (6, 12, 20, 40)


def grouped(count, seed):
    """Groups of about 5 to 60 rows. `size` and `kind` are constant within them, and have no effect."""
    rng = np.random.default_rng([seed, count])
    group = np.repeat(np.arange(count), np.ceil(rng.lognormal(2.8, 0.65, count)).astype(int) + 1)
    x, size, shift = rng.normal(size=len(group)), *rng.normal(size=(2, count))[:, group]
    linear = 0.5 * x + shift
    columns = {"group": group, "x": x, "size": size, "kind": np.array(list("abc"))[group % 3]}
    return pd.DataFrame({**columns, "y": linear + rng.normal(size=len(x)), "event": rng.random(len(x)) < expit(linear)})


def outcomes(model, count, seed, errors):
    """Whether the interval for `size` covers zero, and whether the joint test of `kind` rejects at 5%."""
    data, response = grouped(count, seed), "y" if model is rg.ols else "event"
    try:
        row = model(f"{response} ~ x + size", data, cluster="group", errors=errors).coefficients.loc["size"]
        tests = rg.anova(model(f"{response} ~ x + kind", data, cluster="group", errors=errors))
    except SeparationError:
        return np.nan, np.nan
    return row.conf_low <= 0 <= row.conf_high, tests.p_value["kind"] < 0.05


def main(runs=400):
    print("| Model | Groups | CR1 covers | CR2 covers | CR1 rejects | CR2 rejects |\n|---|--:|--:|--:|--:|--:|")
    for model in (rg.ols, rg.logit):
        for count in GROUPS:
            shares = [
                np.nanmean([outcomes(model, count, seed, errors) for seed in range(runs)], axis=0)
                for errors in ("classical", "CR2")
            ]
            cells = " | ".join(f"{share:.1%}" for share in np.transpose(shares).ravel())
            print(f"| `{model.__name__}` | {count} | {cells} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
