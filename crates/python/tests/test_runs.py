import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import loa
import numpy as np
import pytest
from support import evaluate, first_move, search

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_agents_choose_moves():
    game = loa.Game(moves=["d1-b3", "h5-g4", "b1-b4", "g4xg1", "b4-e7", "a3xc1", "b3-e6", "h3xf1"])
    for agent in (loa.Agent("alphabeta", depth=2), loa.Agent("greedy"), search()):
        choice = agent.choose(game)
        assert (choice.move, choice.action, choice.score) == ("e1-e5", game.to_action("e1-e5"), 1)
    assert sum(search().choose(loa.Game()).visits.values()) == 19
    moves = [loa.Agent("random", seed=seed)(loa.Game()) for seed in (1, 1, 2)]
    assert moves[0] == moves[1] != moves[2]
    game.play("e1-e5")
    with pytest.raises(ValueError, match="no move to choose"):
        loa.Agent("random")(game)


def test_a_match_is_the_commands_own(command):
    run = loa.match(["alphabeta:depth=1", loa.Agent("greedy")], games=10, seed=3, out="py")
    command("match alphabeta:depth=1 greedy --games 10 --seed 3 --out cli")
    for file in ("games.csv", "manifest.toml", "pairings.csv"):
        assert (run.path / file).read_bytes() == Path("cli", file).read_bytes()
    assert run.games.equals(loa.load("cli").games) and len(run.games) == 10
    assert set(run.standings["agent"]) == {"alphabeta:depth=1", "greedy"}
    assert run.timings["moves"].sum() == (run.games["plies"] - 4).sum()
    assert run.game(3).winner == run.games["winner"][3]
    assert "identical" in command("reproduce py")


def test_names_stay_text():
    names = ["None", "007", "=1+1", 'a,"b"']
    run = loa.match([loa.Agent("random", name=name) for name in names], games=2, layout="4x4")
    assert set(run.standings["agent"]) == set(run.games["black"]) == set(names)


def test_functions_are_refereed_and_the_command_checks_their_folder(command):
    def meddler(game):
        game.play(game.legal_moves()[-1])
        return game.moves[-1]

    run = loa.match([first_move, meddler, search(), "random"], games=4, layout="5x5", out="m")
    assert run.standings["agent"][0] == "mine" and len(run.games) == 24
    assert "first_move" in command("report m")
    assert "all 24 games are legal" in command("reproduce m")
    with pytest.raises(ValueError, match=r"lambda, in .*: action 0 \(a1 N\) is illegal"):
        loa.match([lambda game: 0, "random"], plies=0)
    with pytest.raises(TypeError, match="not None"):
        loa.match([loa.Player(lambda game: None, name="mute"), "random"])


def test_the_files_of_self_play_are_joined():
    data = loa.selfplay("mcts:nodes=5", games=1500, layout="4x4")
    assert np.allclose(data.policies.sum(1), 1) and not data.policies[~data.masks].any()
    assert len(data.games) == 1500 and len(data.arrays["policy_offsets"]) == len(data.results) + 1


def test_self_play_gives_training_arrays():
    data = loa.selfplay(search(), games=5, layout="6x6", out="d")
    row = 0
    for number in range(5):
        played = data.game(number)
        game = loa.Game("6x6", moves=played.moves[:8])
        for move in played.moves[8:]:
            assert (data.observations[row] == game.observation()).all() and (
                data.masks[row] == game.mask()
            ).all()
            assert data.policies[row, game.to_action(move)] == data.policies[row].max()
            assert data.results[row] == {game.turn: 1, "draw": 0.5}.get(played.winner, 0)
            game.play(move)
            row += 1
    assert row == len(data.results) and np.allclose(data.policies.sum(1), 1)
    assert isinstance(loa.load("d"), loa.SelfPlay)


@pytest.mark.parametrize("exception", [ZeroDivisionError, KeyboardInterrupt])
@pytest.mark.parametrize(
    "play",
    [
        lambda agent, out: loa.match([agent, "greedy"], games=40, out=out),
        lambda agent, out: loa.selfplay(agent, games=40, out=out),
    ],
)
def test_an_exception_keeps_its_traceback_and_the_folder_resumes(play, exception):
    calls = []

    def fragile(observations, masks):
        calls.append(1)
        if len(calls) == 2500:
            raise exception("mine")
        return evaluate(observations, masks)

    with pytest.raises(exception, match="mine") as caught:
        play(search(fragile, batch=2), "broken")
    assert caught.traceback[-1].name == "fragile" and len(calls) == 2500
    assert len(loa.load("broken").games) < 40
    with pytest.raises(ValueError, match=r"version: 1 -> 2\nPass fresh=True"):
        play(search(version="2"), "broken")
    assert play(search(), "broken").games.equals(play(search(), "whole").games)


@pytest.mark.parametrize(
    "work",
    [
        "loa.match(['alphabeta:nodes=1000000000000', 'random'])",
        "loa.match([lambda game: time.sleep(1000), 'random'])",
        "loa.Agent('mcts:nodes=1000000000000')(loa.Game())",
        "loa.solve(loa.Game(), memory=64)",
        "loa.VectorEnv(64, opponent='alphabeta:nodes=1000000000000').reset()",
    ],
)
def test_ctrl_c_stops_work_that_would_not_end(work):
    script = f"import loa, signal, time; signal.signal(2, signal.default_int_handler); print(flush=True); {work}"
    child = subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    try:
        child.stdout.readline()
        time.sleep(0.5)
        os.kill(child.pid, signal.SIGINT)
        assert child.communicate(timeout=60)[1].rstrip().endswith("KeyboardInterrupt")
    finally:
        child.kill()


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: loa.match("greedy"), TypeError, "a list"),
        (lambda: loa.match(["greedy", 3]), TypeError, "callable"),
        (lambda: loa.match(["greedy"]), ValueError, "from 2 to"),
        (lambda: loa.match(["greedy", "mtcs"]), ValueError, 'did you mean "mcts"'),
        (
            lambda: loa.match(["greedy", "random"], games=-2),
            ValueError,
            "key `games`: expected a whole number",
        ),
        (lambda: loa.match(["greedy", "random"], games=3), ValueError, "even"),
        (lambda: loa.match([search(), search()]), ValueError, "two agents are named"),
        (lambda: search(nodse=3), ValueError, 'did you mean "nodes"'),
        (lambda: loa.match(["greedy", "random"], layout=7), ValueError, "`layout`: expected text"),
        (lambda: loa.match(["greedy", "random"], sprt=5), ValueError, "two numbers"),
        (lambda: loa.match(["greedy", "random"], out=5), TypeError, "out must be"),
        (lambda: loa.match(["greedy", "random"], plies={1}), TypeError, "openings.plies"),
        (lambda: loa.run({"agents": ["random"] * 2, "gmaes": 2}), ValueError, 'mean "games"'),
        (lambda: loa.run("nowhere.toml"), ValueError, "nowhere.toml"),
        (lambda: loa.load("nowhere"), ValueError, "no folder nowhere"),
    ],
)
def test_bad_arguments_are_named(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
    assert not Path("results").exists()


def test_the_command_reports_bad_input_and_can_start_itself_on_a_cluster(command):
    assert "mcts" in command("match mtcs random", status=2)
    command("new e")
    assert " -P -m loa run " in command("submit e.toml --shards 2 --dry-run")


def test_a_file_and_a_dict_play_the_commands_games(command):
    Path("e.toml").write_text(
        'games = 4\nlayout = "5x5"\nagents = ["random", { kind = "alphabeta", depth = [1, 2] }]'
    )
    command("run e.toml --seed 5 --out cli")
    agents = ["random", loa.Agent("alphabeta", depth=[1, 2])]
    runs = (
        loa.run("e.toml", seed=5, report=False),
        loa.run({"games": 4, "layout": "5x5", "seed": 5, "agents": agents}, report=False),
    )
    assert runs[0].path == Path("results/e").absolute()
    for run in runs:
        assert (run.path / "games.csv").read_bytes() == Path("cli/games.csv").read_bytes()


def test_a_run_has_its_tests_verdict(command):
    run = loa.match(["greedy", "random"], sprt=(0, 50), layout="5x5", out="s", report=False)
    test = run.sprt
    assert (test.verdict, test.agent, test.games) == ("H1 accepted", "greedy", len(run.games))
    assert test.llr >= test.upper == pytest.approx(np.log(19)) == -test.bounds[0]
    assert f"LLR {test.llr:.2f} " in command("report s")
    capped = loa.match(["greedy", "random"], sprt=(0, 1), games=2, report=False)
    assert capped.sprt.verdict == "inconclusive"
    assert loa.match(["greedy", "random"], games=2, report=False).sprt is None


def test_an_agent_may_change_the_working_directory(tmp_path):
    Path("elsewhere").mkdir()

    def wanderer(game):
        os.chdir(tmp_path / "elsewhere")
        return first_move(game)

    for out in ("here", None):
        os.chdir(tmp_path)
        run = loa.match([wanderer, "random"], games=2, layout="4x4", out=out, report=False)
        assert len(run.games) == 2 and not list((tmp_path / "elsewhere").iterdir())


def test_any_record_reads_as_games(command):
    run = loa.match(["greedy", "random"], games=4, layout="6x6", out="r", report=False)
    games = [run.game(number) for number in range(4)]
    command("replay r --out r.pgn")
    assert loa.read("r") == loa.read("r.pgn") == loa.read(Path("r/games.csv")) == games
    Path("moves.txt").write_text(" ".join(games[0].moves))
    assert loa.read("moves.txt", layout="6x6") == games[:1]
    Path("moves.txt").write_text("b1-b3 h2-f2\nb1-b3 h2-a2\n")
    with pytest.raises(ValueError, match="h2-a2"):
        loa.read("moves.txt")
