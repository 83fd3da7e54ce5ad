#!/usr/bin/env python3
"""What the solver's techniques are worth, and how it compares with `alphabeta` as a prover."""

import argparse
import itertools
import json
import statistics
import subprocess
from pathlib import Path
from typing import NamedTuple

PROBLEMS = Path(__file__).parents[1] / "problems.epd"
TECHNIQUES = [
    "attack_epsilon=0,defence_epsilon=0",
    "overlap=0",
    "threats=false",
    "symmetry=false",
    "policy=false",
    "network=none",
    "network=none,weights=zero",
]
MOST_NODES = 10_000_000
MOST_SECONDS = 30


class Cost(NamedTuple):
    nodes: float
    seconds: float
    is_proved: bool


def fens(grades: str, step: int) -> list[str]:
    """Every `step`th problem of these grades."""
    lines = PROBLEMS.read_text().splitlines()
    chosen = [line for line in lines if any(f'id "{grade}.' in line for grade in grades)]
    return [line.split(" bm ")[0] for line in chosen[::step]]


def solve(loa: str, positions: list[str], *flags: str) -> list[Cost]:
    command = [loa, "solve", "-", "--json", *flags]
    output = subprocess.check_output(command, input="\n".join(positions), text=True)
    rows = [json.loads(line) for line in output.splitlines()]
    return [Cost(row["nodes"], row["seconds"], row["value"] != "unknown") for row in rows]


def search(loa: str, fen: str) -> Cost:
    """Until `alphabeta` first announces the win, less the time that it takes to clear its table."""
    pipe, command = subprocess.PIPE, [loa, "ugi", "alphabeta:hash=128"]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as engine:
        assert engine.stdin and engine.stdout
        print(f"position fen {fen}\ngo movetime {1000 * MOST_SECONDS}", file=engine.stdin)
        engine.stdin.flush()
        times = []
        for words in map(str.split, engine.stdout):
            if words[0] == "bestmove":
                break
            info = dict(itertools.pairwise(words))
            times.append(int(info["time"]) / 1000)
            if int(info.get("mate", 0)) > 0:
                engine.kill()
                return Cost(int(info["nodes"]), times[-1] - times[0], True)
        return Cost(0, MOST_SECONDS, False)


def techniques(loa: str) -> None:
    positions, flags = fens("23", 3), ["--threads=1", f"--nodes={MOST_NODES}"]
    print(f"Without one technique, on {len(positions)} problems: geometric means of the ratios")
    for keys in TECHNIQUES:
        base, other = solve(loa, positions, *flags), solve(loa, positions, *flags, f"--set={keys}")
        pairs = list(zip(base, other, strict=True))
        nodes = statistics.geometric_mean(b.nodes / a.nodes for a, b in pairs)
        time = statistics.geometric_mean(b.seconds / a.seconds for a, b in pairs)
        unproved = sum(not cost.is_proved for cost in other)
        print(f"{keys:30} nodes {nodes:5.2f}  time {time:5.2f}  cut off {unproved}", flush=True)


def against_alphabeta(loa: str, baseline: str) -> None:
    print(f"Seconds to prove every fifth problem; alphabeta is cut off at {MOST_SECONDS}")
    for grade in "1234":
        positions = fens(grade, 5)
        ours = sum(cost.seconds for cost in solve(loa, positions, "--threads=1"))
        costs = [search(baseline, fen) for fen in positions]
        theirs, unproved = sum(it.seconds for it in costs), sum(not it.is_proved for it in costs)
        print(
            f"grade {grade}: {len(positions)} problems  solver {ours:7.2f}  alphabeta {theirs:7.2f}"
            f"  cut off {unproved}  ratio {ours / theirs:.2f}",
            flush=True,
        )


def threads(loa: str) -> None:
    flags = ["--layout=6x6", "--rules=tournament", "--memory=16000"]
    one, two = (solve(loa, ["b6-b4"], *flags, f"--threads={count}")[0] for count in (1, 2))
    print(f"6x6 after b6-b4: one thread {one}, two {two}, ratio {one.seconds / two.seconds:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loa", help="path of a release build of loa")
    parser.add_argument("--baseline", help="another build, whose alphabeta is to be timed")
    parser.add_argument("--only", choices=["techniques", "alphabeta", "threads"])
    args = parser.parse_args()
    if args.only in (None, "techniques"):
        techniques(args.loa)
    if args.only in (None, "alphabeta"):
        against_alphabeta(args.loa, args.baseline or args.loa)
    if args.only in (None, "threads"):
        threads(args.loa)


if __name__ == "__main__":
    main()
