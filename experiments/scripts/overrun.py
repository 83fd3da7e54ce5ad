#!/usr/bin/env python3
"""How far the searchers overrun `movetime`, as a match runner sees it through `loa ugi`."""

import argparse
import random
import subprocess
import time


def overruns(loa: str, agent: str, movetime: int, moves: int) -> list[float]:
    """The milliseconds beyond `movetime` of each move in self-play from random openings."""
    pipe = subprocess.PIPE
    with subprocess.Popen([loa, "ugi", agent], stdin=pipe, stdout=pipe, text=True) as engine:

        def ask(command: str, answer: str) -> list[str]:
            assert engine.stdin and engine.stdout
            print(command, file=engine.stdin, flush=True)
            return next(line for line in engine.stdout if line.startswith(answer)).split()[1:]

        chance = random.Random(1)
        found: list[float] = []
        while len(found) < moves:
            ask("uginewgame\nposition startpos\nisready", "readyok")
            for _ in range(4):
                move = chance.choice(ask("query moves", "response"))
                ask(f"moves {move}\nisready", "readyok")
            while len(found) < moves and ask("query gameover", "response") == ["false"]:
                start = time.perf_counter()
                move = ask(f"go movetime {movetime}", "bestmove")[0]
                found.append(1000 * (time.perf_counter() - start) - movetime)
                ask(f"moves {move}\nisready", "readyok")
        return sorted(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loa", help="path of a release build of loa")
    loa = parser.parse_args().loa
    print("agent      movetime  moves  99th percentile  worst")
    for agent in ("alphabeta", "mcts"):
        for movetime, moves in ((10, 1000), (100, 300)):
            late = overruns(loa, agent, movetime, moves)
            usual, worst = late[moves * 99 // 100 - 1], late[-1]
            print(f"{agent:10} {movetime:5} ms {moves:6} {usual:13.2f} ms {worst:6.2f} ms")


if __name__ == "__main__":
    main()
