#!/usr/bin/env python3
"""Prints the Python package's speed as ratios to OpenSpiel's, side by side on one core."""

import os

# Before numpy starts its threads.
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import argparse
import tempfile
import time
from collections.abc import Iterator
from typing import Any

import loa
import numpy as np
from compare import GAME, Rate, table
from numpy.typing import NDArray
from open_spiel.python.algorithms import mcts

STEPS = "VectorEnv of 1,024 games, steps/s"
COLD_STEPS = "The same, with our caches emptied between steps"
SEARCH = "MCTS under a numpy network, simulations/s"
SIMULATIONS = 100

RNG = np.random.default_rng(0)
FIRST = (RNG.normal(size=(128, 64)) / 8).astype(np.float32)
SECOND = (RNG.normal(size=(64, 514)) / 8).astype(np.float32)


def network(observations: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """One hidden layer of 64 units, with a value and 513 logits."""
    outputs = np.maximum(observations.reshape(-1, 128) @ FIRST, 0) @ SECOND
    return 1 / (1 + np.exp(-outputs[:, 0])), outputs[:, 1:]


def loa_steps(rounds: int) -> tuple[float, float]:
    """Random games, timing only the steps; then the same actions again, back to back.

    In the first, choosing the actions empties the processor's caches, as a network would.
    """
    env, seconds, played = loa.VectorEnv(1024), 0.0, []
    masks = env.reset(seed=1)[1]
    for _ in range(rounds):
        played.append((masks * (1 + RNG.random(masks.shape, np.float32))).argmax(1))
        start = time.perf_counter()
        masks = env.step(played[-1])[1]
        seconds += time.perf_counter() - start
    env.reset(seed=1)
    start = time.perf_counter()
    for actions in played:
        env.step(actions)
    return 1024 * rounds / seconds, 1024 * rounds / (time.perf_counter() - start)


def openspiel_steps(steps: int) -> float:
    shares, state = RNG.random(steps).tolist(), GAME.new_initial_state()
    start = time.perf_counter()
    for share in shares:
        state.observation_tensor()
        actions = state.legal_actions()
        state.apply_action(actions[int(share * len(actions))])
        if state.is_terminal():
            state = GAME.new_initial_state()
    return steps / (time.perf_counter() - start)


def loa_simulations(games: int) -> float:
    """The whole call is timed, with its files and its report."""
    agent = loa.Mcts(lambda observations, _: network(observations), nodes=SIMULATIONS)
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        data = loa.selfplay(agent, games=games, threads=1, out=folder, progress=False)
        seconds = time.perf_counter() - start
        return float(data.timings["nodes"].sum()) / seconds


class Evaluator:
    """The same network for OpenSpiel's bot, run once for each leaf's value and priors together."""

    def __init__(self) -> None:
        self.cache: dict[str, tuple[NDArray[np.float32], NDArray[np.float32]]] = {}

    def outputs(self, state: Any) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        key = state.history_str()
        if key not in self.cache:
            self.cache[key] = network(np.array(state.observation_tensor(), np.float32)[:128])
        return self.cache[key]

    def evaluate(self, state: Any) -> list[float]:
        value = 2 * float(self.outputs(state)[0][0]) - 1
        return [value, -value]

    def prior(self, state: Any) -> list[tuple[int, float]]:
        actions = state.legal_actions()
        # It numbers moves otherwise, which is all one to a network of random weights.
        odds = np.exp(self.outputs(state)[1][0, np.array(actions) % 513])
        return list(zip(actions, (odds / odds.sum()).tolist(), strict=True))


def openspiel_simulations(moves: int) -> float:
    bot = mcts.MCTSBot(
        GAME, 2, SIMULATIONS, Evaluator(), child_selection_fn=mcts.SearchNode.puct_value
    )
    state, simulations, start = GAME.new_initial_state(), 0, time.perf_counter()
    for _ in range(moves):
        root = bot.mcts_search(state)
        simulations += root.explore_count
        state.apply_action(root.best_child().action)
        if state.is_terminal():
            state = GAME.new_initial_state()
    return simulations / (time.perf_counter() - start)


def measure() -> Iterator[Rate]:
    (cold, warm), theirs = loa_steps(500), openspiel_steps(30_000)
    for work, ours in ((STEPS, warm), (COLD_STEPS, cold)):
        yield work, "loa", ours
        yield work, "pyspiel's loop", theirs
    yield SEARCH, "loa", loa_simulations(256)
    yield SEARCH, "OpenSpiel's Python MCTSBot", openspiel_simulations(80)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, choices=range(1, 21), default=3, metavar="N")
    rounds = parser.parse_known_args()[0].rounds
    print(table([rate for _ in range(rounds) for rate in measure()]))


if __name__ == "__main__":
    main()
