"""Networks made elsewhere play in loa with the values that they had there."""

import importlib
import json
from pathlib import Path

import loa
import numpy as np
import pytest
from safetensors.numpy import save_file
from support import LAYOUTS, random_game

EXAMPLES = Path(__file__).parents[1] / "examples"


def assert_agrees(path, games, values, logits, tolerance):
    network = loa.network.Network(path)
    expected = 1 / (1 + np.exp(-values))
    assert np.ptp(expected) > 10 * tolerance
    for game, value, row in zip(games, expected, logits, strict=True):
        assert network.value(game) == pytest.approx(value, abs=tolerance)
        actions, found = zip(*network.policy(game).items(), strict=True)
        odds = np.exp(row[list(actions)])
        assert found == pytest.approx(odds / odds.sum(), abs=tolerance)


def unfinished_games(layout):
    return [game for seed in range(40) if not (game := random_game(layout, seed % 20, seed)).winner]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("architecture, rows", [("loa-1", 4045), ("loa-2", 5653)])
def test_the_documented_architectures_in_numpy(layout, architecture, rows):
    assert loa.network.input_count(architecture) == rows
    shapes = {
        "input.weight": (rows, 256), "input.bias": (256,),
        "value_hidden.weight": (16, 128), "value_hidden.bias": (16,),
        "value.weight": (1, 16), "value.bias": (1,),
        "policy_hidden.weight": (32, 128), "policy_hidden.bias": (32,),
        "policy.weight": (loa.network.MOVE_INPUTS, 32),
    }  # fmt: skip
    rng, games = np.random.default_rng(0), unfinished_games(layout)
    tensors = {
        name: (rng.integers(-32, 33, shape) / 128).astype(np.float32)
        for name, shape in shapes.items()
    }
    metadata = {"architecture": architecture, "board_size": "8", "rules": "standard"}
    save_file(tensors, "n.safetensors", metadata)

    def dense(name, x):
        return x @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"]

    inputs = loa.network.inputs([game.observation() for game in games], architecture)
    sums = (
        np.add.reduceat(tensors["input.weight"][inputs.active], inputs.offsets)
        + tensors["input.bias"]
    ).clip(0, 1)
    pairs, logits = sums[:, 0::2] * sums[:, 1::2], np.zeros((len(games), 513))
    hidden = dense("policy_hidden", pairs).clip(0, 6)[inputs.places // 513]
    logits.flat[inputs.places] = (tensors["policy.weight"][inputs.moves].sum(1) * hidden).sum(1)
    assert_agrees(
        "n.safetensors",
        games,
        dense("value", dense("value_hidden", pairs).clip(0, 6))[:, 0],
        logits,
        0.003,
    )


def test_the_first_architecture_is_the_default_and_an_unknown_one_is_refused():
    observations = [loa.Game().observation()]
    first = loa.network.inputs(observations, "loa-1")
    assert (loa.network.inputs(observations).active == first.active).all()
    assert loa.network.input_count("loa-1") == loa.network.INPUTS
    with pytest.raises(ValueError, match="loa-1 and loa-2"):
        loa.network.inputs(observations, "loa-9")


def test_a_network_trained_in_pytorch(monkeypatch):
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    monkeypatch.syspath_prepend(EXAMPLES)
    data = loa.selfplay("alphabeta:nodes=200", games=600, layout="6x6", random_moves=0.05)
    network = importlib.import_module("torch_network").train(data, steps=300)
    network.save("n.safetensors", 6, "standard")
    games = unfinished_games("6x6")
    values, logits = (
        x.detach().numpy() for x in network(np.stack([g.observation() for g in games]))
    )
    assert_agrees("n.safetensors", games, values, logits, 0.04)
    run = loa.match(["greedy:network=n.safetensors", "random"], games=40, layout="6x6")
    assert run.standings["agent"][0].startswith("greedy") and run.standings["score"][0] > 0.8


@pytest.mark.parametrize("layout", ["5x5", "standard"])
def test_our_evaluations_over_a_batch(layout, command):
    games, network = unfinished_games(layout), loa.network.Network("default")
    observations = np.stack([game.observation() for game in games])
    values, logits = network.evaluate(observations)
    assert (np.isfinite(logits) == [game.mask() for game in games]).all()
    assert_agrees("default", games, np.log(values / (1 - values)), logits, 1e-4)
    assert loa.Mcts(network.evaluate, nodes=20).choose(games[0]).nodes == 20

    for game, value in list(zip(games, loa.evaluate(observations, "classic"), strict=True))[:4]:
        Path("p.txt").write_text(game.fen)
        shown = json.loads(
            command("analyze p.txt --agent alphabeta:depth=1,weights=classic --json")
        )
        assert value == pytest.approx(1 / (1 + 10 ** (-shown["position"]["evaluation"] / 400)))
