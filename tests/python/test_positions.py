"""The .npz files under real numpy, and the example in docs/learning.md."""

import csv
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs" / "learning.md"
TYPES = {
    "black": "uint64",
    "white": "uint64",
    "size": "uint8",
    "turn": "uint8",
    "game": "uint32",
    "ply": "uint32",
    "action": "uint16",
    "score": "float32",
    "result": "float32",
    "policy_offsets": "uint64",
    "policy_actions": "uint16",
    "policy_visits": "uint32",
    "best": "uint16",
    "random": "bool",
    "sampled": "bool",
    "proven": "bool",
    "stale": "bool",
    "points": "float32",
    "forfeit": "bool",
}
COMPASS = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
PART = "positions/00000.npz"


@pytest.fixture(scope="module")
def run(loa, tmp_path_factory):
    folder = tmp_path_factory.mktemp("selfplay") / "results" / "data"
    command = [loa, "selfplay", "mcts:nodes=50", "--games", "9", "--out", folder]
    subprocess.run(command, check=True)
    return folder


def test_the_arrays_are_the_games_of_the_csv(run):
    data = dict(np.load(run / PART, allow_pickle=False))
    assert {name: str(array.dtype) for name, array in data.items()} == TYPES
    row = 0
    for game in csv.DictReader((run / "games.csv").read_text().splitlines()):
        pieces = [0x7E0000000000007E, 0x0081818181818100]
        for ply, move in enumerate(game["moves"].split()):
            turn, action, after = ply % 2, 512, list(pieces)
            if move != "pass":
                squares = (move[:2], move[3:])
                (x, y), (to_x, to_y) = ((ord(s[0]) - ord("a"), int(s[1]) - 1) for s in squares)
                origin, target = 8 * y + x, 8 * to_y + to_x
                action = 8 * origin + COMPASS.index((np.sign(to_x - x), np.sign(to_y - y)))
                after[turn] ^= 1 << origin | 1 << target
                after[1 - turn] &= ~(1 << target)
            if ply >= int(game["opening_plies"]):
                result = {"draw": 0.5, ("black", "white")[turn]: 1}.get(game["winner"], 0)
                names = ["black", "white", "size", "turn", "game", "ply", "action", "result"]
                due = [*pieces, 8, turn, int(game["game"]), ply, action, result]
                assert [data[name][row].item() for name in names] == due
                row += 1
            pieces = after
    assert row == len(data["black"]) == len(data["policy_offsets"]) - 1
    assert data["policy_offsets"][-1] == len(data["policy_actions"]) == len(data["policy_visits"])


def test_the_example_in_the_docs_runs(run, monkeypatch):
    monkeypatch.chdir(run.parents[1])
    found = {}
    exec(re.search(r"```python\n(.*?)```", DOCS.read_text(), re.DOTALL)[1], found)  # noqa: S102
    data, planes, policy = found["data"], found["planes"], found["policy"]
    rows = np.arange(len(planes))
    assert planes.shape == (len(data["turn"]), 2, 8, 8)
    is_searched = np.diff(data["policy_offsets"]) > 0
    assert np.allclose(policy.sum(axis=1), is_searched)
    assert (policy[rows, data["action"]] > 0).mean() > 0.8
    origin = data["action"] // 8
    assert planes[rows, 0, origin // 8, origin % 8].all()


def widened(array):
    return array.astype("int64" if array.dtype.kind == "u" else "float64")


def big_endian(array):
    return array.astype(array.dtype.newbyteorder(">"))


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("convert", [np.asarray, widened, big_endian])
def test_what_numpy_saves_again_reads_as_the_same_rows(loa, run, tmp_path, save, convert):
    copy = shutil.copytree(run, tmp_path / "copy")
    arrays = {name: convert(array) for name, array in np.load(run / PART).items()}
    save(copy / PART, extra=np.eye(3), **arrays)
    subprocess.run([loa, "replay", copy, "--out", tmp_path / "all.npz"], check=True)
    assert (tmp_path / "all.npz").read_bytes() == (run / PART).read_bytes()
    subprocess.run([loa, "reproduce", copy], check=True)
