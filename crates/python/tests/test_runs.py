import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import loa
import numpy as np
import pytest
from support import evaluate

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def search(function=evaluate, **keywords):
    return loa.Mcts(function, **{"name": "mine", "version": "1", "nodes": 20, **keywords})


def first_move(game):
    return game.legal_actions()[0]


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


def test_games_depend_on_neither_the_batch_nor_the_threads():
    files = set()
    for batch, threads in [(1, 1), (7, 3), (64, 1)]:
        sizes = []

        def counted(observations, masks, sizes=sizes):
            assert threading.current_thread() is threading.main_thread()
            sizes.append(len(masks))
            return evaluate(observations, masks)

        agent = search(counted, batch=batch, noise=0.25, temperature=1)
        data = loa.selfplay(agent, games=70, layout="6x6", threads=threads, out=f"{batch}")
        files.add(
            (
                (data.path / "games.csv").read_bytes(),
                (data.path / "positions/00000.npz").read_bytes(),
            )
        )
        assert max(sizes) == batch
    assert len(files) == 1


def test_a_slow_pair_holds_no_thread_up_for_ever():
    # Random agents never wait, so one lane fills the window of results behind the other's search.
    agents = [search(batch=2, nodes=2), *["random"] * 30]
    assert len(loa.match(agents, games=2, layout="4x4", threads=1).games) == 31 * 30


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
    ("answer", "error", "cause"),
    [
        (lambda v, p: v, TypeError, r"must return \(values, logits\)"),
        (
            lambda v, p: (v[:, None], p),
            ValueError,
            r"values must have the shape \[\d+\], not \[\d+, 1\]",
        ),
        (lambda v, p: (v, p[:, :512]), ValueError, "logits must have the shape"),
        (lambda v, p: (v, p.astype(int)), TypeError, "logits must be floats, not int64"),
        (lambda v, p: (v * np.nan, p), ValueError, "value in row 0 is nan"),
        (lambda v, p: (v - 2, p), ValueError, "must be from 0 to 1"),
        (lambda v, p: (v, p + np.nan), ValueError, r"logit in row 0 of legal action \d+ is nan"),
    ],
)
def test_a_bad_evaluation_says_what_is_wrong(answer, error, cause):
    with pytest.raises(error, match=cause):
        loa.match([search(lambda *batch: answer(*evaluate(*batch))), "random"], games=20)


def test_illegal_logits_are_not_read_and_an_agent_cannot_wait_for_itself():
    def masked(observations, masks):
        values, logits = evaluate(observations, masks)
        return values, np.asfortranarray(np.where(masks, logits, np.nan))

    assert search(masked).choose(loa.Game()).visits == search().choose(loa.Game()).visits
    agent = search(lambda *batch: agent(loa.Game()))
    with pytest.raises(RuntimeError, match="already choosing"):
        agent(loa.Game())


@pytest.mark.parametrize(
    "work",
    [
        "loa.match(['alphabeta:nodes=1000000000000', 'random'])",
        "loa.match([lambda game: time.sleep(1000), 'random'])",
        "loa.Agent('mcts:nodes=1000000000000')(loa.Game())",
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
        (lambda: loa.match(["greedy", "random"], games=-2), ValueError, "games must be"),
        (lambda: loa.match(["greedy", "random"], games=3), ValueError, "even"),
        (lambda: loa.match([search(), search()]), ValueError, "two agents are named"),
        (lambda: search(nodse=3), ValueError, 'did you mean "nodes"'),
        (lambda: search(movetime=3), ValueError, "batch=1"),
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
