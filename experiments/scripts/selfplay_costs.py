#!/usr/bin/env python3
"""Measures what `loa selfplay` spends on recording, and its memory over ten million positions.

It fails if recording costs 5% or a step needs 300 MB. The scratch folder takes about 1.5 GB.
"""

import argparse
import csv
import statistics
import sys
import tempfile
from pathlib import Path

from scale import MOST_MEGABYTES, measure

MOST_OVERHEAD = 0.05
ROUNDS = 5
# A shard draws no charts.
PLAIN = ("--threads=1", "--shard=0/1")


def overhead(loa: str, agent: str, games: int) -> float:
    """The median extra CPU time over a match that plays the same games and records nothing.

    The agent is deterministic, so a match against itself plays each game of the self-play twice.
    """
    ratios = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            settings = f"games = {2 * games}\nagents = {[agent, agent]}\nopenings.plies = 8"
            (folder / "match.toml").write_text(settings, encoding="utf-8")
            match = measure(loa, "run", folder / "match.toml", *PLAIN, "--out", folder / "a")
            play = measure(
                loa, "selfplay", agent, f"--games={games}", *PLAIN, "--out", folder / "b"
            )
            ratios.append(2 * play.cpu_seconds / match.cpu_seconds - 1)
    return statistics.median(ratios)


def peaks(loa: str, games: int) -> dict[str, float]:
    """The megabytes of each step with a large run."""
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "out"
        play = (loa, "selfplay", "greedy", f"--games={games}", "--out", out)
        export = (loa, "replay", out, "--out", Path(scratch) / "all.npz")
        steps = {"play": play, "resume": play, "export": export}
        found = {step: measure(*command).megabytes for step, command in steps.items()}
        with (out / "timings.csv").open(encoding="utf-8") as timings:
            print(f"{sum(int(row['moves']) for row in csv.DictReader(timings)):,} positions")
        return found


def main() -> None:
    """Prints each figure."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loa", default="target/release/loa", help="the program to measure")
    parser.add_argument("--games", type=int, default=420_000, help="of the large run")
    args = parser.parse_args()
    faults = []
    for agent, games in (("alphabeta:nodes=500", 200), ("mcts:nodes=500", 30)):
        cost = overhead(args.loa, agent, games)
        print(f"Recording under {agent}: {cost:+.1%}")
        if cost >= MOST_OVERHEAD:
            faults.append(f"recording under {agent} costs {MOST_OVERHEAD:.0%} or more")
    for step, megabytes in peaks(args.loa, args.games).items():
        print(f"{step}: {megabytes:.0f} MB")
        if megabytes >= MOST_MEGABYTES:
            faults.append(f"{step} needs {MOST_MEGABYTES} MB or more")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
