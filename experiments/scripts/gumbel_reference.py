"""Has mctx run Gumbel's search on real positions, and prints what it found as CSV.

The evaluation is made up, and is the same as in crates/agents/tests/agents/gumbel.rs.
OpenSpiel supplies the rules, so nothing here comes from loa.
"""

import importlib
import random
from typing import Any

# These have no types, and CI does not install JAX.
jax, mctx, np, pyspiel = map(importlib.import_module, ["jax", "mctx", "numpy", "pyspiel"])

ACTIONS = 64
ILLEGAL = -1e9
SEARCHES = [(3, 16), (16, 16), (32, 4), (50, 7), (200, 16), (400, 2)]
states: list[Any] = []


def stir(bits: int) -> int:
    bits = bits * 0x9E3779B97F4A7C15 % 2**64
    return (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9 % 2**64


def square(name: str) -> int:
    return ord(name[0]) - ord("a") + 8 * (int(name[1]) - 1)


def moves_of(state: Any) -> list[str]:
    return [state.action_to_string(action) for action in state.legal_actions()]


def evaluate(state: Any) -> tuple[Any, Any, Any]:
    """The state's number, its logits and its value from -1 to 1."""
    assert not state.is_terminal()
    planes = np.reshape(state.observation_tensor(0), (3, 64))
    black, white = (sum(1 << int(at) for at in np.flatnonzero(plane)) for plane in planes[:2])
    key = stir(stir(black) ^ white)
    points = 2 * ((key >> 40) % 201) - 200
    order = [stir(key ^ (64 * square(move[:2]) + square(move[3:]))) for move in moves_of(state)]
    logits = np.full(ACTIONS, ILLEGAL, np.float32)
    logits[: len(order)] = [sorted(order).index(own) * -7 / 64 for own in order]
    states.append(state)
    return np.int32(len(states) - 1), logits, np.float32(2 / (1 + 10 ** (-points / 400)) - 1)


def evaluate_all(batch: list[Any]) -> tuple[Any, ...]:
    return tuple(np.stack(column) for column in zip(*map(evaluate, batch), strict=True))


def play(numbers: Any, actions: Any) -> tuple[Any, ...]:
    parents = [states[number] for number in np.asarray(numbers)]
    pairs = zip(parents, np.asarray(actions), strict=True)
    return evaluate_all([state.child(state.legal_actions()[action]) for state, action in pairs])


def main() -> None:
    roots, openings = [], []
    for plies in [0, 3, 6, 9]:
        state, opening = pyspiel.load_game("lines_of_action").new_initial_state(), []
        for ply in range(plies):
            action = random.Random(10 * plies + ply).choice(state.legal_actions())
            opening.append(state.action_to_string(action))
            state.apply_action(action)
        roots.append(state)
        openings.append(" ".join(opening))
    numbers, logits, values = start = evaluate_all(roots)

    def step(_params: Any, _key: Any, actions: Any, parents: Any) -> tuple[Any, Any]:
        children, logits, values = jax.pure_callback(play, start, parents, actions)
        zeros = jax.numpy.zeros(len(roots))
        output = mctx.RecurrentFnOutput(
            reward=zeros, discount=zeros - 1, prior_logits=logits, value=values
        )
        return output, children

    print("opening,simulations,candidates,best,move:visits:policy")
    for simulations, candidates in SEARCHES:
        found = mctx.gumbel_muzero_policy(
            None,
            jax.random.PRNGKey(0),
            mctx.RootFnOutput(prior_logits=logits, value=values, embedding=numbers),
            step,
            simulations,
            invalid_actions=logits == ILLEGAL,
            max_num_considered_actions=candidates,
            gumbel_scale=0.0,
        )
        visits = np.asarray(found.search_tree.summary().visit_counts, int)
        weights = np.asarray(found.action_weights)
        for row, (root, line) in enumerate(zip(roots, openings, strict=True)):
            moves = moves_of(root)
            children = [f"{m}:{visits[row, i]}:{weights[row, i]:.5f}" for i, m in enumerate(moves)]
            best = moves[int(found.action[row])]
            print(line, simulations, candidates, best, " ".join(children), sep=",")


if __name__ == "__main__":
    main()
