"""The scripts in experiments/openspiel."""

import csv
import shlex
import subprocess
import sys

import compare
import conformance
import mcts_engine
import pytest

BLACK_WINS = ["d1-b3", "h5-g4", "b1-b4", "g4xg1", "b4-e7", "a3xc1", "b3-e6", "h3xf1", "e1-e5"]
LOOP = ["b1h1", "a2a8", "h1b1", "a8a2"]


def ask_engine(script):
    command = [sys.executable, mcts_engine.__file__]
    return subprocess.run(command, input=script, capture_output=True, text=True, check=False)


def test_engine_takes_a_win_with_the_simulations_asked_for():
    moves = " ".join(move[:2] + move[3:] for move in BLACK_WINS[:-1])
    lines = ask_engine(f"go nodes 7\nposition startpos moves {moves}\ngo nodes 99\n").stdout
    assert lines.splitlines()[0] == "info nodes 7"
    assert lines.splitlines()[-1] == "bestmove e1e5"


def test_engine_hands_openspiel_the_whole_movetime(monkeypatch):
    settings, real_bot = {}, mcts_engine.pyspiel.MCTSBot

    def bot(*args, **kwargs):
        settings.update(kwargs)
        return real_bot(*args, **kwargs)

    monkeypatch.setattr(mcts_engine.pyspiel, "MCTSBot", bot)
    mcts_engine.go(mcts_engine.replay([]), {"movetime": "25"}, mcts_engine.DEFAULTS, seed=1)
    assert settings["max_wall_clock_time"] == 0.025


def test_engine_plays_on_after_a_repetition():
    state = mcts_engine.replay(["c8c6", "h7f7", *LOOP, *LOOP[:2]])
    assert not state.is_terminal()
    assert state.history() == mcts_engine.replay(["c8c6", "h7f7", *LOOP[:2]]).history()


def test_engine_says_what_it_cannot_do():
    answer = ask_engine("position fen 1LL1/l2l/l2l/1LL1 w\ngo nodes 5\n")
    assert (answer.returncode, answer.stdout) == (1, "")
    assert "standard position" in answer.stderr


def test_engine_plays_whole_games_in_loa(loa, tmp_path):
    engine = f"ugi:command={sys.executable},args={shlex.quote(mcts_engine.__file__)},nodes=3"
    match = [loa, "match", "alphabeta:depth=2", engine, "--games=2", "--rules=openspiel"]
    subprocess.run([*match, "--out", tmp_path / "run"], check=True)
    with (tmp_path / "run" / "games.csv").open() as file:
        assert [row["termination"] for row in csv.DictReader(file)] == ["connection"] * 2


@pytest.fixture
def legal(loa):
    return conformance.our_legal_moves(loa, BLACK_WINS)


def test_conformance_accepts_a_true_game(legal):
    assert conformance.disagreement(BLACK_WINS, legal, "black") is None


def test_conformance_finds_a_wrong_result(legal):
    assert "OpenSpiel's is black" in conformance.disagreement(BLACK_WINS, legal, "draw")


def test_conformance_finds_a_missing_move(legal):
    missing = legal[4].pop()
    problem = conformance.disagreement(BLACK_WINS, legal, "black")
    assert problem == f"after 4 plies, only loa has [], only OpenSpiel ['{missing}']"


@pytest.mark.parametrize(("ply", "extra"), [(0, "b1-b2"), (0, "b1-b3"), (9, "e5-e6")])
def test_conformance_finds_an_extra_move(legal, ply, extra):
    legal[ply].append(extra)
    assert f"only loa has ['{extra}']" in conformance.disagreement(BLACK_WINS, legal, "black")


def test_conformance_finds_a_game_cut_short(legal):
    assert "plays on" in conformance.disagreement(BLACK_WINS[:-1], legal[:-1], "black")
    assert "0 of 10 positions" in conformance.disagreement(BLACK_WINS, [], "black")


def test_compare_counts_the_same_tree_as_loa():
    assert compare.openspiel_perft(compare.GAME.new_initial_state(), 3) == 44952


def test_compare_divides_the_best_rounds():
    rates = [("w", "loa", 900), ("w", "peer", 4), ("w", "loa", 1200), ("w", "peer", 3)]
    row = compare.table(rates).splitlines()[-1]
    assert [cell.strip() for cell in row.split("|")[1:-1]] == ["w", "peer", "1,200", "4.00", "300x"]
