import random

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


def evaluate(observations, masks):
    """Prefers the centre. Its sums are of small integers, so a row's answer is the same in any batch."""
    size = observations.shape[-1]
    inward = np.minimum(np.arange(size), np.arange(size)[::-1])
    centre = (observations * np.minimum.outer(inward, inward)).sum((2, 3))
    return np.clip(0.5 + (centre[:, 0] - centre[:, 1]) / 32, 0, 1), masks * _LOGITS
