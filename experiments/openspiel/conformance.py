#!/usr/bin/env python3
"""Has OpenSpiel check seeded games of loa: the legal moves at every ply, and the result."""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import pyspiel  # type: ignore[import-not-found]

GAME = pyspiel.load_game("lines_of_action")
WINNERS = {1.0: "black", -1.0: "white", 0.0: "draw"}
EXPERIMENT = """\
name = "conformance"
seed = {seed}
games = {games}
rules = "openspiel"
agents = [{{ name = "a", kind = "random" }}, {{ name = "b", kind = "random" }}]
"""


@cache
def spelling(action: int) -> str:
    """An action as both programs write it: `b1-b3` or `c1xa3`."""
    return str(GAME.action_to_string(0, action))


def play(loa: str, games: int, seed: int) -> list[dict[str, str]]:
    """The rows of games.csv for random against random."""
    with tempfile.TemporaryDirectory() as folder:
        experiment, out = Path(folder, "conformance.toml"), Path(folder, "run")
        experiment.write_text(EXPERIMENT.format(seed=seed, games=games))
        command = [loa, "run", str(experiment), "--out", str(out)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        with (out / "games.csv").open(newline="") as file:
            return list(csv.DictReader(file))


def our_legal_moves(loa: str, moves: list[str]) -> list[list[str]]:
    """loa's legal moves before each of `moves`, and after the last."""
    script = "".join(f"query moves\nmoves {move}\n" for move in moves) + "query moves\n"
    command = [loa, "ugi", "random", "--rules", "openspiel"]
    answer = subprocess.run(command, input=script, check=True, capture_output=True, text=True)
    lines = (line.split() for line in answer.stdout.splitlines())
    return [words[1:] for words in lines if words[:1] == ["response"]]


def disagreement(moves: list[str], legal_moves: list[list[str]], winner: str) -> str | None:
    """The first point at which OpenSpiel sees a game differently, if there is one."""
    if len(legal_moves) != len(moves) + 1:
        return f"loa listed moves for {len(legal_moves)} of {len(moves) + 1} positions"
    state = GAME.new_initial_state()
    for ply, ours in enumerate(legal_moves):
        theirs = {spelling(action): action for action in state.legal_actions()}
        only_ours = sorted(Counter(ours) - Counter(theirs.keys()))
        only_theirs = sorted(theirs.keys() - ours)
        if only_ours or only_theirs:
            return f"after {ply} plies, only loa has {only_ours}, only OpenSpiel {only_theirs}"
        if ply < len(moves):
            if moves[ply] not in theirs:
                return f"after {ply} plies, {moves[ply]} is not legal"
            state.apply_action(theirs[moves[ply]])
    if not state.is_terminal():
        return "OpenSpiel plays on after the last move"
    their_winner = WINNERS[state.returns()[0]]
    # OpenSpiel draws even a win on the last ply allowed, so it cannot judge that one.
    if their_winner != winner and len(moves) < GAME.max_game_length():
        return f"loa's result is {winner}, OpenSpiel's is {their_winner}"
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loa", help="path of the loa program")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    rows = play(args.loa, args.games, args.seed)
    if len(rows) != args.games:
        sys.exit(f"asked for {args.games} games, but games.csv has {len(rows)}")
    for row in rows:
        moves = row["moves"].split()
        if problem := disagreement(moves, our_legal_moves(args.loa, moves), row["winner"]):
            sys.exit(f"game {row['game']}: {problem}\n{row['moves']}")
    plies = sum(int(row["plies"]) for row in rows)
    endings = Counter(row["termination"] for row in rows).most_common()
    print(f"OpenSpiel agrees on {len(rows):,} games and {plies:,} plies")
    print("Endings:", ", ".join(f"{count:,} {ending}" for ending, count in endings))


if __name__ == "__main__":
    main()
