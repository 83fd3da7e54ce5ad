#!/usr/bin/env python3
"""Prints the Python package's speed beside release 2's, and holds each figure to its target.

The search has one thread and the evaluator has the calling thread, so it needs two idle cores.
"""

import argparse
import json
import math
import random
import subprocess
import sys
import tempfile
import time
import warnings
from dataclasses import dataclass, field

import loa
import numpy as np
from numpy.typing import NDArray

BATCH, SIMULATIONS = 512, 32
CALL_SECONDS, ROW_SECONDS = 1e-3, 4e-6
LEAVES = 32

Floats = NDArray[np.float32]
VALUES = np.full(BATCH, 0.5, np.float32)
LOGITS = np.tile(np.random.default_rng(0).normal(size=513).astype(np.float32), (BATCH, 1))


@dataclass
class Device:
    """An evaluator with no work of its own. It may sleep, as a thread does that waits for a GPU."""

    sleeps: bool
    calls: int = 0
    rows: int = 0
    busy: float = 0
    first: float = math.inf
    last: float = 0

    def __call__(self, observations: Floats, masks: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        began, rows = time.perf_counter(), len(masks)
        if self.sleeps:
            time.sleep(CALL_SECONDS + ROW_SECONDS * rows)
        self.first, self.last = min(self.first, began), time.perf_counter()
        self.calls += 1
        self.rows += rows
        self.busy += self.last - began
        return VALUES[:rows], LOGITS[:rows]

    def seconds(self) -> float:
        """From the first call to the last, which leaves out the writing of the report."""
        return self.last - self.first


def self_play(sleeps: bool, games: int) -> Device:
    device = Device(sleeps)
    agent = loa.Mcts(device, nodes=SIMULATIONS, batch=BATCH, noise=0.25, temperature=1)
    with tempfile.TemporaryDirectory() as folder:
        loa.selfplay(agent, games=games, layout="6x6", threads=1, out=folder, progress=False)
    return device


def mean_batch_of_choose() -> float:
    """Over the first moves of a game, at AlphaZero's 800 simulations under our own network."""
    network, sizes = loa.network.Network("default"), []

    def evaluate(observations: Floats, masks: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        sizes.append(len(masks))
        return network.evaluate(observations)

    agent, game = loa.Mcts(evaluate, nodes=800, leaves=LEAVES), loa.Game()
    while len(game.moves) < 20 and not game.winner:
        game.play(agent(game))
    return float(np.mean(sizes))


@dataclass
class Node:
    """`wins` are those of the side that moved into it."""

    untried: list[int]
    children: dict[int, "Node"] = field(default_factory=dict)
    visits: int = 0
    wins: float = 0


def playout(game: loa.Game, rng: random.Random) -> float:
    """The result for the side to move. Release 2 has no playouts of its own."""
    if hasattr(game, "playout"):
        return game.playout(rng)
    mover = game.turn
    while actions := game.legal_actions():
        game.play(rng.choice(actions))
    return 0.5 if game.winner == "draw" else float(game.winner == mover)


def select(node: Node) -> tuple[int, Node]:
    spread = 2 * math.log(node.visits)
    return max(
        node.children.items(),
        key=lambda it: it[1].wins / it[1].visits + math.sqrt(spread / it[1].visits),
    )


def uct_simulations(count: int) -> float:
    """Plain UCT from the standard start, as a student would write it."""
    start, rng = loa.Game(), random.Random(1)
    root, began = Node(start.legal_actions()), time.perf_counter()
    for _ in range(count):
        game, path = start.copy(), [root]
        while path[-1].children and not path[-1].untried:
            action, child = select(path[-1])
            game.play(action)
            path.append(child)
        if path[-1].untried:
            action = path[-1].untried.pop()
            game.play(action)
            path[-1].children[action] = Node(game.legal_actions())
            path.append(path[-1].children[action])
        result = playout(game, rng)
        for node in reversed(path):
            result = 1 - result
            node.visits += 1
            node.wins += result
    return count / (time.perf_counter() - began)


def measure(games: int) -> dict[str, float]:
    """The figures of whichever release this interpreter has."""
    warnings.simplefilter("ignore")
    stand_in, free = self_play(True, games), self_play(False, games)
    return {
        "busy": 100 * stand_in.busy / stand_in.seconds(),
        "stand-in": stand_in.rows / stand_in.seconds(),
        "free": free.rows / free.seconds(),
        "uct": uct_simulations(2 * games),
    }


def measure_in(python: str, games: int) -> dict[str, float]:
    command = [python, "-P", __file__, python, "--measure", str(games)]
    figures: dict[str, float] = json.loads(subprocess.check_output(command))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", help="a Python interpreter that has release 2's package")
    parser.add_argument("--rounds", type=int, choices=range(1, 21), default=3, metavar="N")
    parser.add_argument("--quick", action="store_true", help="tiny amounts, to try the script out")
    parser.add_argument("--measure", type=int, help=argparse.SUPPRESS)
    args = parser.parse_known_args()[0]
    if args.measure:
        print(json.dumps(measure(args.measure)))
        return

    games = 32 if args.quick else 2048
    pythons = (sys.executable, args.baseline)
    rounds = [[measure_in(python, games) for python in pythons] for _ in range(args.rounds)]
    now, then = (
        {key: max(it[side][key] for it in rounds) for key in rounds[0][0]} for side in (0, 1)
    )

    print("| Work | Now | Release 2 | Figure | Target | Met |\n|---|---|---|---|---|---|")

    def row(work: str, cells: str, figure: float, target: float, unit: str) -> None:
        met = "yes" if figure >= target else "NO"
        print(f"| {work} | {cells} | {figure:.2f}{unit} | {target}{unit} | {met} |")

    def ratio(work: str, key: str, target: float) -> None:
        row(work, f"{now[key]:,.0f} | {then[key]:,.0f}", now[key] / then[key], target, "x")

    busy = f"{now['busy']:.0f}% | {then['busy']:.0f}%"
    row("A stand-in device, time busy", busy, now["busy"], 85, "%")
    ratio("The same, evaluations/s", "stand-in", 1.15)
    ratio("An evaluator that costs nothing, evaluations/s", "free", 1.5)
    rows = mean_batch_of_choose()
    row(f"choose with leaves={LEAVES}, mean batch", f"{rows:.1f} | 1", rows, 24, "")
    ratio("Plain UCT written in Python, simulations/s", "uct", 5)


if __name__ == "__main__":
    main()
