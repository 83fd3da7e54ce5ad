#!/usr/bin/env python3
"""What adjudication and an even book save, on real games."""

import argparse
import csv
import itertools
import statistics
import subprocess
import tempfile
from pathlib import Path

EXPERIMENT = """
games = 2000
seed = 1
agents = ["alphabeta:nodes=4000", "mcts:nodes=400"]
"""
# The example in docs/experiments.md.
ADJUDICATION = """
[adjudication]
resign_score = 300
draw_score = 10
"""
SEEDS = 30


def run(loa: str, *arguments: str | Path) -> None:
    subprocess.run([loa, *arguments], check=True, capture_output=True)


def rows(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))


def adjudication(loa: str, scratch: Path) -> None:
    """The agents are deterministic, so each adjudicated game is the start of a full one."""
    games, seconds = [], []
    for name, text in [("full", EXPERIMENT), ("cut", EXPERIMENT + ADJUDICATION)]:
        (scratch / "experiment.toml").write_text(text)
        run(loa, "run", scratch / "experiment.toml", "--out", scratch / name)
        games.append(rows(scratch / name / "games.csv"))
        seconds.append(sum(float(row["seconds"]) for row in rows(scratch / name / "timings.csv")))
    called = [pair for pair in zip(*games, strict=True) if pair[1]["termination"] == "adjudication"]
    for kind, is_draw in [("resignations", False), ("draws", True)]:
        pairs = [(full, cut) for full, cut in called if (cut["winner"] == "draw") == is_draw]
        wrong = sum(full["winner"] != cut["winner"] for full, cut in pairs)
        print(f"{len(pairs)} {kind} in {len(games[0])} games, {wrong} of them wrong")
    plies = [sum(int(row["plies"]) for row in played) for played in games]
    print(
        f"saved {1 - plies[1] / plies[0]:.1%} of plies, {1 - seconds[1] / seconds[0]:.1%} of time"
    )


def book(loa: str, scratch: Path, layout: str, books: int, rivals: list[int]) -> None:
    """SPRTs of `alphabeta` at each rival's nodes against 1,000. The books take turns."""
    out, paths = scratch / "sprt", [scratch / f"{layout}-{seed}.txt" for seed in range(books)]
    for seed, path in enumerate(paths):
        run(loa, "book", "--count=1000", "--layout", layout, f"--seed={seed}", "--out", path)
    for nodes, name in itertools.product(rivals, ["random", "book"]):
        agents, lengths = [f"alphabeta:nodes={nodes}", "alphabeta:nodes=1000"], []
        for seed in range(SEEDS):
            setup = ["--sprt=0,20", f"--seed={seed}", "--layout", layout]
            if name == "book":
                setup += ["--book", str(paths[seed % books]), "--shuffle"]
            run(loa, "match", *agents, *setup, "--fresh", "--out", out)
            lengths.append(len(rows(out / "games.csv")))
        mean, error = statistics.mean(lengths), statistics.stdev(lengths) / SEEDS**0.5
        print(f"{layout}, {nodes} nodes, {name}: {mean:.0f} ± {error:.0f} games", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loa", help="path of a release build of loa")
    loa = parser.parse_args().loa
    with tempfile.TemporaryDirectory() as scratch:
        adjudication(loa, Path(scratch))
        book(loa, Path(scratch), "6x6", books=5, rivals=[1500, 1200])
        book(loa, Path(scratch), "8x8", books=1, rivals=[1500])


if __name__ == "__main__":
    main()
