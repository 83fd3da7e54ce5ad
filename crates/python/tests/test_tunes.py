"""Tunes, trainings and their sweeps."""

import tomllib
from pathlib import Path

import loa
import pytest
from support import first_move, search

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TRAINING = """
layout = "5x5"
agent = { kind = "alphabeta" }
train = { rounds = 1, games = 20, nodes = 20, passes = 1, round_games = 2 }
match = { games = 2, nodes = 20 }
"""
SPSA = {"layout": "5x5", "match": {"games": 2}}


def test_a_training_is_the_commands_own(command):
    Path("net.toml").write_text(TRAINING)
    command("train net.toml --out cli")
    for settings in ("net.toml", tomllib.loads(TRAINING)):
        trained = loa.train(settings, report=False)
        assert trained.result.read_bytes() == Path("cli/network.safetensors").read_bytes()
    assert trained.history.equals(loa.load("cli").history) and len(trained.history)
    assert loa.reproduce(trained).is_complete
    assert not (trained.path / "charts").exists() and "<svg" in trained._repr_html_()
    loa.network.Network(trained.result)


def test_a_sweep_has_its_members_and_tables():
    spsa = {"pairs": 2, "parameters": ["exploration"]}
    settings = {**SPSA, "agent": "mcts:nodes=5", "spsa": spsa, "sweep": {"seed": [1, 2]}}
    sweep = loa.tune(settings, report=False)
    assert len(sweep.tunes) == len(sweep.results) == 2 and list(sweep.recipes["seeds"]) == [2]
    assert sweep.report().exists() and isinstance(loa.load(sweep.path), loa.Sweep)


def test_spsa_moves_the_numbers_of_the_users_own_agents():
    seen = set()

    def mine(game, turn):
        seen.add(turn.params["c"])
        return first_move(game)

    for agent, key in (loa.Player(mine, c=0.5), "c"), (search(nodes=4), "exploration"):
        settings = {**SPSA, "agent": agent, "spsa": {"pairs": 2, "parameters": [key]}}
        assert key in loa.tune(settings, out=key, report=False).history.columns
    assert min(seen) < 0.5 < max(seen)


def test_the_command_tunes_a_scripts_own_key(command):
    Path("mine.py").write_text(
        "def mine(game, turn):\n    return game.legal_moves()[-1 if turn.params['c'] > 0.5 else 0]"
    )
    Path("t.toml").write_text(
        'layout = "5x5"\nagent = { kind = "script", file = "mine.py", object = "mine", c = 0.5 }\n'
        'spsa = { pairs = 4, parameters = ["c"] }\nmatch = { games = 2 }'
    )
    command("tune t.toml --out t")
    assert "identical" in command("reproduce t --allow-external")
    assert loa.Agent("t/agent.toml")(loa.Game("5x5"))
