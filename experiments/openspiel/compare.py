#!/usr/bin/env python3
"""Prints loa's speed as ratios to OpenSpiel's, all measured in this one run.

The programs take turns, and each figure is the best of a few rounds, so that a busy moment on the
machine does not fall on one side alone.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pyspiel  # type: ignore[import-not-found]

GAME = pyspiel.load_game("lines_of_action")
RANDOM_AGENTS = '[{ name = "a", kind = "random" }, { name = "b", kind = "random" }]'
SEARCH_AGENTS = """[
    { name = "a", kind = "alphabeta", nodes = 10000 },
    { name = "b", kind = "alphabeta", nodes = 20000 },
]"""

PERFT = "Perft, leaves/s"
PLAYOUTS = "Random playouts, plies/s"
MCTS = "Textbook MCTS, simulations/s"
RUN = "loa run, random games/s"
THREADS = "Search-heavy run on two threads, games/s"

# The work, who does it, and how much of it a second.
Rate = tuple[str, str, float]


def timed(*command: str) -> tuple[str, float]:
    """A program's output, and the seconds that its whole process took."""
    start = time.perf_counter()
    done = subprocess.run(command, check=False, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout, time.perf_counter() - start


def loa_games_per_second(loa: str, agents: str, games: int, threads: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        experiment = Path(folder, "speed.toml")
        experiment.write_text(f'name = "speed"\nseed = 1\ngames = {games}\nagents = {agents}\n')
        out = str(Path(folder, "run"))
        return games / timed(loa, "run", str(experiment), "--out", out, f"--threads={threads}")[1]


def reference_rate(engine: str, work: str, amount: int) -> float:
    count, seconds = timed(engine, work, str(amount))[0].split()
    return int(count) / float(seconds)


def openspiel_perft(state: pyspiel.State, depth: int) -> int:
    """Counts the last ply in bulk, as loa does."""
    actions = state.legal_actions()
    if depth == 1:
        return len(actions)
    return sum(openspiel_perft(state.child(action), depth - 1) for action in actions)


def openspiel_random_games(games: int) -> tuple[float, float]:
    """Plies a second and games a second, with the whole of each game played in C++."""
    bots = [pyspiel.make_uniform_random_bot(player, player + 1) for player in (0, 1)]
    plies = 0
    start = time.perf_counter()
    for seed in range(games):
        state = GAME.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed)
        plies += state.move_number()
    seconds = time.perf_counter() - start
    return plies / seconds, games / seconds


def openspiel_simulations_per_second(simulations: int) -> float:
    one_rollout = pyspiel.RandomRolloutEvaluator(1, 1)
    bot = pyspiel.MCTSBot(
        GAME, one_rollout, 2, simulations, max_memory_mb=1000, solve=False, seed=1, verbose=False
    )
    start = time.perf_counter()
    root = bot.mcts_search(GAME.new_initial_state())
    return int(root.explore_count) / (time.perf_counter() - start)


def measure(loa: str, reference: str | None, quick: bool) -> Iterator[Rate]:
    """One round of every measurement."""
    depth, share = (5, 50) if quick else (6, 1)

    output, seconds = timed(loa, "perft", str(depth))
    yield PERFT, "loa", int(output.split()[-1]) / seconds
    if reference:
        yield PERFT, "reference", reference_rate(reference, "perft", depth)
    start = time.perf_counter()
    leaves = openspiel_perft(GAME.new_initial_state(), depth - 2)
    yield PERFT, "OpenSpiel", leaves / (time.perf_counter() - start)

    bench = json.loads(timed(loa, "bench", "--json")[0])
    yield PLAYOUTS, "loa", bench["playout_plies_per_s"]
    if reference:
        yield PLAYOUTS, "reference", reference_rate(reference, "playouts", 100_000 // share)
    plies_per_second, games_per_second = openspiel_random_games(1000 // share)
    yield PLAYOUTS, "OpenSpiel", plies_per_second

    yield MCTS, "loa", bench["mcts_simulations_per_s"]
    yield MCTS, "OpenSpiel", openspiel_simulations_per_second(1000 // share)

    yield RUN, "loa", loa_games_per_second(loa, RANDOM_AGENTS, 100_000 // share, threads=1)
    yield RUN, "OpenSpiel", games_per_second

    for who, threads in (("loa", 2), ("one thread", 1)):
        yield THREADS, who, loa_games_per_second(loa, SEARCH_AGENTS, 100 // share, threads)


def table(rates: list[Rate]) -> str:
    """A Markdown table of loa's best rate at each work over each rival's best."""
    best: dict[tuple[str, str], float] = {}
    for work, who, rate in rates:
        best[work, who] = max(rate, best.get((work, who), 0))
    rows = [("Work", "Against", "loa", "Other", "Ratio")]
    for (work, who), rate in best.items():
        if who != "loa":
            ours = best[work, "loa"]
            rows.append((work, who, figure(ours), figure(rate), figure(ours / rate) + "x"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        [f"{cell:{side}{width}}" for cell, side, width in zip(row, "<<>>>", widths, strict=True)]
        for row in rows
    ]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loa", help="path of a release build of loa")
    parser.add_argument("--rounds", type=int, choices=range(1, 21), default=3, metavar="N")
    parser.add_argument("--quick", action="store_true", help="tiny amounts, to try the script out")
    parser.add_argument(
        "--reference",
        metavar="ENGINE",
        help="also measure a program that answers `perft DEPTH` and `playouts GAMES` "
        "with its count of leaves or plies, and its seconds",
    )
    args = parser.parse_args()

    rates: list[Rate] = []
    for done in range(args.rounds):
        print(f"round {done + 1} of {args.rounds}", file=sys.stderr)
        rates += measure(args.loa, args.reference, args.quick)
    print(table(rates))


if __name__ == "__main__":
    main()
