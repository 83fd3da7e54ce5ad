#!/usr/bin/env python3
"""OpenSpiel's C++ MCTS as a UGI engine, and a pattern for any agent written in Python.

It knows `go movetime MS` and `go nodes N`. Play it under `rules = "openspiel"`: OpenSpiel cannot
set up a position, pass, or go on from a board that it has seen with the other side to move.
"""

import random
import sys

import pyspiel  # type: ignore[import-not-found]

GAME = pyspiel.load_game("lines_of_action")
# The settings of OpenSpiel's own MCTS example.
DEFAULTS = {"uct_c": "2", "rollouts": "1", "solve": "true", "seed": "0"}


def ugi_move(action: int) -> str:
    text: str = GAME.action_to_string(0, action)
    return text[:2] + text[3:]


def replay(moves: list[str]) -> pyspiel.State:
    """The state after `moves`, less any loop, at which OpenSpiel would call a draw."""
    path = [GAME.new_initial_state()]
    boards = [board(path[0])]
    for move in moves:
        actions = {ugi_move(action): action for action in path[-1].legal_actions()}
        if move not in actions:
            sys.exit(f"OpenSpiel cannot play {move} here")
        state = path[-1].child(actions[move])
        seen = board(state)
        if seen in boards and (len(boards) - boards.index(seen)) % 2 == 0:
            keep = boards.index(seen) + 1
            del path[keep:], boards[keep:]
        else:
            path.append(state)
            boards.append(seen)
    return path[-1]


def board(state: pyspiel.State) -> str:
    return str(state).partition("Current player")[0]


def go(state: pyspiel.State, limits: dict[str, str], options: dict[str, str], seed: int) -> None:
    if state.is_terminal():
        sys.exit("by OpenSpiel's rules this game is over")
    if not limits.keys() & {"movetime", "nodes"}:
        sys.exit("go needs movetime or nodes")
    bot = pyspiel.MCTSBot(
        GAME,
        pyspiel.RandomRolloutEvaluator(int(options["rollouts"]), seed),
        uct_c=float(options["uct_c"]),
        max_simulations=max(2, int(limits.get("nodes", 0))),
        max_memory_mb=1000,
        solve=options["solve"] == "true",
        seed=seed + 1,
        verbose=False,
        # It overrides max_simulations, and starts with the search: Python's time is not charged.
        max_wall_clock_time=int(limits.get("movetime", -1)) / 1000,
    )
    root = bot.mcts_search(state)
    # The root gets its children on the second simulation, which a tiny movetime may not reach.
    action = root.best_child().action if root.children else state.legal_actions()[0]
    print(f"info nodes {root.explore_count}\nbestmove {ugi_move(action)}")


def main() -> None:
    options = dict(DEFAULTS)
    seeds = random.Random(options["seed"])
    state = GAME.new_initial_state()
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("id name OpenSpiel MCTS")
                for name, value in DEFAULTS.items():
                    print(f"option name {name} type string default {value}")
                print("ugiok")
            case ["isready"]:
                print("readyok")
            case ["setoption", "name", name, "value", value]:
                options[name] = value
            case ["uginewgame"]:
                seeds.seed(options["seed"])
            case ["position", "startpos", *rest]:
                state = replay(rest[1:])
            case ["position", *_]:
                sys.exit("OpenSpiel plays only from the standard position")
            case ["go", *words]:
                limits = dict(zip(words[::2], words[1::2], strict=False))
                go(state, limits, options, seeds.getrandbits(30))
            case ["quit"]:
                return
        sys.stdout.flush()


if __name__ == "__main__":
    main()
