import os
import random
import subprocess
import sys
import textwrap

import loa
import numpy as np

LAYOUTS = ["4x4", "5x5", "6x6", "7x7", "standard", "scrambled-eggs"]
BLOCKED = "6lL/6ll/8/8/8/8/ll6/Ll6 w"
_LOGITS = np.random.default_rng(0).normal(size=513).astype(np.float32)


def random_game(layout, plies, seed, rules="standard"):
    game, rng = loa.Game(layout, rules), random.Random(seed)
    while len(game.moves) < plies and not game.winner:
        game.play(rng.choice(game.legal_moves()))
    return game


def first_move(game):
    return game.legal_actions()[0]


def flat(observations, masks):
    return np.full(len(masks), 0.5, np.float32), np.zeros(masks.shape, np.float32)


def evaluate(observations, masks):
    """Prefers the centre. Its sums are of small integers, so a row's answer is the same in any batch."""
    size = observations.shape[-1]
    inward = np.minimum(np.arange(size), np.arange(size)[::-1])
    centre = (observations * np.minimum.outer(inward, inward)).sum((2, 3))
    return np.clip(0.5 + (centre[:, 0] - centre[:, 1]) / 32, 0, 1), masks * _LOGITS


def search(function=evaluate, **keywords):
    return loa.Mcts(function, **{"name": "mine", "version": "1", "nodes": 20, **keywords})


def sampler(game, turn):
    """Flat Monte Carlo, which uses all that a `Turn` has."""
    scores = {}
    for move in game.legal_moves()[: turn.params.get("width")]:
        after = game.copy()
        after.play(move)
        scores[move] = 1 - np.mean([after.playout(turn.rng) for _ in range(turn.nodes)])
    best = max(scores, key=scores.get)
    return loa.Choice(best, score=scores[best], nodes=turn.nodes * len(scores), line=[best])


def python(script, **keywords):
    """Runs a script in an interpreter of its own, which can import this file, and returns its stdout."""
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(script)],
        capture_output=True,
        text=True,
        check=False,
        timeout=300,
        env={**os.environ, "PYTHONPATH": os.path.dirname(__file__)},
        **keywords,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
