import copy
import pickle
import random
import xml.etree.ElementTree as ET

import loa
import numpy as np
import pytest
from support import BLOCKED, LAYOUTS, random_game

STEPS = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]


def test_a_game_is_played_to_its_end_and_undone():
    game = loa.Game()
    for move in ["d1-b3", "h5-g4", "b1-b4", "g4xg1", "b4-e7", "a3xc1", "b3-e6", "h3xf1", "e1-e5"]:
        assert game.winner is None
        game.play(move)
    assert (game.winner, game.termination, game.legal_moves()) == ("black", "connection", [])
    assert not game.mask().any()
    with pytest.raises(ValueError, match="over"):
        game.play(0)
    assert game.undo() == "e1-e5"
    assert (game.winner, game.turn) == (None, "black")


def test_perft_matches_the_published_counts():
    def perft(game, depth):
        if depth == 1:
            return len(game.legal_actions())
        total = 0
        for action in game.legal_actions():
            game.play(action)
            total += perft(game, depth - 1)
            game.undo()
        return total

    assert [perft(loa.Game(), depth) for depth in (1, 2, 3)] == [36, 1244, 44952]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_arrays_agree_with_the_text(layout):
    for seed in range(20):
        game = random_game(layout, seed, seed)
        assert list(np.flatnonzero(game.mask())) == sorted(game.legal_actions())
        mover, other = game.observation()
        for move, action in zip(game.legal_moves(), game.legal_actions(), strict=True):
            (file, rank), (to_file, to_rank) = (
                (ord(s[0]) - 97, int(s[1]) - 1) for s in (move[:2], move[3:])
            )
            direction = STEPS.index((np.sign(to_file - file), np.sign(to_rank - rank)))
            assert action == 8 * (8 * rank + file) + direction == game.to_action(move)
            assert game.to_move(np.int16(action)) == move
            assert mover[rank, file] == 1 and other[to_rank, to_file] == ("x" in move)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_symmetries_turn_arrays_as_they_turn_games(layout):
    game, images = random_game(layout, 3, 1), set()
    for symmetry in range(8):
        image = game.transformed(symmetry)
        observations, masks = loa.transform(symmetry, game.observation()[None], game.mask()[None])
        assert (observations[0] == image.observation()).all() and (masks[0] == image.mask()).all()
        images.add(image.fen)
    assert len(images) == 8


def test_a_blocked_side_passes_or_loses_by_the_rules():
    game = loa.Game(BLOCKED)
    assert (game.legal_moves(), list(np.flatnonzero(game.mask()))) == (["pass"], [512])
    assert loa.Game(BLOCKED, "openspiel").winner == "white"


def test_copies_keep_the_history_and_are_independent():
    game = random_game("6x6", 7, 2, "tournament:max_plies=50")
    for twin in (
        game.copy(),
        copy.copy(game),
        copy.deepcopy(game),
        pickle.loads(pickle.dumps(game)),
        eval(repr(game), vars(loa)),
    ):
        assert twin == game and twin.fen == game.fen
        twin.undo()
        assert twin != game and len(game.moves) == 7


def test_it_is_drawn():
    game = loa.Game("4x4", moves=["b1-b3"])
    assert ET.fromstring(game._repr_svg_()).tag.endswith("svg")
    assert str(game) == "4 . b b .\n3 w b . w\n2 w . . w\n1 . . b .\n  a b c d\nWhite to move"


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: loa.Game("9x9"), ValueError, "9"),
        (lambda: loa.Game(rules="turnament"), ValueError, "tournament"),
        (lambda: loa.Game().play("b1-b2"), ValueError, "b1-b2"),
        (lambda: loa.Game().play(0), ValueError, r"action 0 \(a1 N\) is illegal"),
        (lambda: loa.Game().play(-1), ValueError, "from 0 to 512"),
        (lambda: loa.Game().play(8.0), TypeError, "8.0"),
        (lambda: loa.Game().play(True), TypeError, "True"),
        (lambda: loa.Game().undo(), ValueError, "no move"),
        (lambda: loa.Game().transformed(8), ValueError, "from 0 to 7"),
        (lambda: loa.transform(0, np.zeros((2, 8, 7))), ValueError, "shape"),
        (lambda: loa.transform(0, np.zeros((2, 8, 8)), np.zeros(512)), ValueError, "513"),
    ],
)
def test_bad_input_says_what_is_wrong(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_moves_may_be_one_text_or_any_iterable():
    game = loa.Game(moves=["b1-b3", "h2-f2"])
    assert loa.Game(moves="b1-b3 h2-f2") == loa.Game(moves=iter(game.moves)) == game


def test_a_key_stands_for_the_pieces_and_the_turn():
    keys = {}
    for seed in range(300):
        game = random_game("4x4", seed % 6, seed)
        assert keys.setdefault(game.key, game.fen.split()[:2]) == game.fen.split()[:2]
    assert len(keys) == len({tuple(position) for position in keys.values()}) < 300


def test_playouts_are_uniformly_random_games():
    """The exact mean under a move limit, by enumeration, against that of many playouts."""

    def exact(game):
        if game.winner:
            return {game.turn: 1, "draw": 0.5}.get(game.winner, 0)
        children = [loa.Game(game.layout, game.rules, [*game.moves, m]) for m in game.legal_moves()]
        return 1 - np.mean([exact(child) for child in children])

    game, rng = loa.Game("4/1L1l/2l1/Ll1L w", "standard:max_plies=3"), np.random.default_rng(1)
    results = [game.playout(rng) for _ in range(20_000)]
    assert abs(exact(game) - 0.5) > 0.03 and game.moves == []
    assert np.mean(results) == pytest.approx(exact(game), abs=0.01)
    start = loa.Game()
    for make in (int, random.Random, np.random.default_rng):
        first, again = ([start.playout(make(seed)) for seed in range(20)] for _ in range(2))
        assert first == again and {0, 1} <= set(first)
    with pytest.raises(TypeError, match="rng must be"):
        start.playout(None)
