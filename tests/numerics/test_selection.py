import numpy as np
from scipy.stats import multivariate_normal

from regression.numerics import evidence
from regression.numerics.evidence import Block
from regression.numerics.selection import Choice, Selection, Slot
from tests.data import close

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 7))
Y = X[:, :4] @ [1, 0.5, -0.5, 2] + RNG.normal(size=60)
LINES = np.column_stack([np.ones(60), X, Y])
BLOCKS = Block(penalised=range(3), shares=np.array([1, 0.5, 0.1])), Block((0,)), Block((0,), range(1, 3))
SLOTS = [Slot(width, [block], (), False) for width, block in zip((3, 1, 3), BLOCKS, strict=True)]


def start(chosen):
    return Selection(LINES.T @ LINES, SLOTS, chosen, None, (3, 0), 0.0)


def test_moves_in_any_order_give_the_ridge_fit():
    found = start({SLOTS[2]: Choice(BLOCKS[2], 3.0)})
    found.apply(SLOTS[0], Choice(BLOCKS[0], 9.0))
    found.apply(SLOTS[1], Choice(BLOCKS[1], 1.0))
    found.apply(SLOTS[0], Choice(BLOCKS[0], 2.0))
    found.apply(SLOTS[2], None)
    own = LINES[:, :5]
    close(found.coefficients(), np.linalg.solve(own.T @ own + np.diag([0, 0.5, 1, 5, 0]), own.T @ Y), 1e-5)


def test_a_block_s_evidence_is_its_marginal_likelihood(monkeypatch):
    monkeypatch.setattr(evidence, "SIGNALS", np.array([20.0]))
    gram = LINES[:, [1, 2, 3, -1]].T @ LINES[:, [1, 2, 3, -1]]
    gain, variance = evidence.evidence(gram, BLOCKS[0], None, gram.diagonal()[:-1], gram[-1, -1])
    spread = np.eye(60) + variance * X[:, :3] * BLOCKS[0].shares @ X[:, :3].T
    close(gain, multivariate_normal(cov=spread).logpdf(Y) - multivariate_normal(cov=np.eye(60)).logpdf(Y))


def test_it_takes_the_real_blocks_and_drops_a_useless_one():
    found = start({SLOTS[2]: Choice(BLOCKS[2], 3.0)})
    found.improve(3)
    assert set(found.chosen) == set(SLOTS[:2])
    found.improve(1)
    assert list(found.chosen) == [SLOTS[1]]
