"""Seeded data for curves and shrinking. RandomState's stream never changes, so figures from R stay valid."""

import numpy as np
import pandas as pd


def survey(n=240):
    random = np.random.RandomState(0)
    x, z = random.uniform(0, 10, n), random.normal(size=n)
    g, h = (random.uniform(size=n) ** 2 * 12).astype(int), random.randint(0, 7, n)
    w, noise = random.uniform(0.5, 3, n), random.normal(size=n)
    groups = random.normal(size=12)[g] + 0.7 * random.normal(size=7)[h]
    return pd.DataFrame(
        {
            "x": x,
            "z": z,
            "g": [f"g{code:02}" for code in g],
            "h": [f"h{code}" for code in h],
            "w": w,
            "wave": np.sin(x * 0.7) * 2 + 0.5 * z + noise * 0.6,
            "grouped": 3 + 0.5 * z + groups + noise,
            "ungrouped": 3 + 0.5 * z + noise - 0.8 * pd.Series(noise).groupby(g).transform("mean"),
            "event": (np.sin(x * 0.7) * 2 + 0.5 * z + random.logistic(size=n) > 0).astype(int),
            "grouped_event": (0.5 * z + groups + random.logistic(size=n) > 0).astype(int),
        }
    )
