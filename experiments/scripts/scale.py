#!/usr/bin/env python3
"""Runs, resumes and reports on a million games, and checks that this scales.

It fails if a step needs 300 MB, if a game costs half as much again as in a run a tenth the size,
or if the resumed games.csv differs. The scratch folder takes 1.4 kB a game. It then times a fit of
the weights to about two million positions.
"""

import argparse
import csv
import hashlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

MOST_MEGABYTES = 300
MOST_SLOWDOWN = 1.5
FIT = """\
agent = { kind = "greedy", weights = "zero" }
fit = { data = "data/games.csv", round_games = 0 }
match = { games = 2 }
"""


class Cost(NamedTuple):
    """What one process used."""

    cpu_seconds: float
    megabytes: float


def measure(*command: str | Path) -> Cost:
    """Runs a command that must succeed."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * bytes_per_unit / 1e6)


def digest(path: Path) -> bytes:
    """A file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def costs(loa: str, games: int) -> dict[str, Cost]:
    """Runs this many games, resumes them from a torn row half-way, and reports on them."""
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "out"
        log = out / "games.csv"
        command = (loa, "match", "random", "random", f"--games={games}", "--out", out)
        run = measure(*command)
        whole = digest(log)
        os.truncate(log, log.stat().st_size // 2)
        resume = measure(*command)
        if digest(log) != whole:
            sys.exit("the resumed games.csv differs")
        return {"run": run, "resume": resume, "report": measure(loa, "report", out)}


def fit_cost(loa: str, games: int) -> tuple[int, float, float]:
    """Fits every weight to these many games: the positions, wall seconds and megabytes."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        players = ("greedy:weights=classic", "greedy:weights=concentration")
        measure(loa, "match", *players, f"--games={games}", "--out", folder / "data")
        (folder / "fit.toml").write_text(FIT, encoding="utf-8")
        started = time.monotonic()
        cost = measure(loa, "tune", folder / "fit.toml", "--out", folder / "fit")
        seconds = time.monotonic() - started
        with (folder / "fit" / "history.csv").open(encoding="utf-8") as history:
            return int(list(csv.DictReader(history))[-1]["positions"]), seconds, cost.megabytes


def main() -> None:
    """Prints a row for each step and size."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loa", default="target/release/loa", help="the program to measure")
    parser.add_argument("--games", type=int, default=1_000_000, help="a multiple of 20")
    args = parser.parse_args()
    sizes = (args.games // 10, args.games)
    small, large = (costs(args.loa, games) for games in sizes)

    faults = []
    print(f"{'step':8}{'games':>10}{'CPU s':>9}{'µs a game':>11}{'peak MB':>9}")
    for step in large:
        for games, (seconds, megabytes) in zip(sizes, (small[step], large[step]), strict=True):
            print(f"{step:8}{games:10,}{seconds:9.1f}{1e6 * seconds / games:11.1f}{megabytes:9.0f}")
        if large[step].megabytes >= MOST_MEGABYTES:
            faults.append(f"{step} needs {MOST_MEGABYTES} MB or more")
        if large[step].cpu_seconds > 10 * MOST_SLOWDOWN * small[step].cpu_seconds:
            faults.append(f"{step} takes more than linear time")
    positions, seconds, megabytes = fit_cost(args.loa, 2 * (args.games // 18))
    print(f"Fitting {positions:,} positions: {seconds:.1f} s on the clock, {megabytes:.0f} MB")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
