"""AlphaZero for Lines of Action, in PyTorch: self-play by loa, training, and a rating curve.

    python alphazero.py --minutes 15 --out results/alphazero [--search gumbel]

Each round plays games with the latest network, trains it on the last few rounds, and rates it
against loa's own agents. It runs on a GPU if there is one.
"""

import argparse
import time
from collections import deque
from pathlib import Path
from typing import Any

import loa
import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

DEVICE = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
CHANNELS, BLOCKS = 32, 3
RATED_SIMULATIONS = 200  # for each move in matches, whose search is always PUCT
GAMES = 256  # in each round
WINDOW = 12  # rounds learnt from
STEPS, BATCH = 100, 256  # of training in each round
RATE = 2e-3  # it falls to zero along a cosine, as the time runs out
OPPONENTS = ["greedy", "alphabeta:depth=2"]
# The keys of each search in self-play. Gumbel's explores by itself, and needs fewer simulations.
SEARCHES: dict[str, dict[str, Any]] = {
    "puct": {"nodes": 64, "noise": 0.25, "temperature": 1, "temperature_plies": 10},
    "gumbel": {"nodes": 32, "preset": "gumbel"},
}


def convolution(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, padding=1, bias=False), nn.BatchNorm2d(outputs)
    )


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = convolution(CHANNELS, CHANNELS), convolution(CHANNELS, CHANNELS)

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(x + self.second(F.relu(self.first(x))))


class Net(nn.Module):
    """A small residual network. It returns the value's logit, and a logit for each action."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(2, CHANNELS), nn.ReLU(), *(Block() for _ in range(BLOCKS))
        )
        self.value = nn.Sequential(nn.Linear(CHANNELS, 64), nn.ReLU(), nn.Linear(64, 1))
        self.policy = nn.Conv2d(CHANNELS, 8, 1)  # a plane for each direction

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        x = self.body(observations.contiguous(memory_format=torch.channels_last))
        # An action is 8 × square + direction, with 8 squares to a rank on every board.
        margin = 8 - observations.shape[-1]
        moves = F.pad(self.policy(x), (0, margin, 0, margin)).permute(0, 2, 3, 1).flatten(1)
        # The pass comes last. When it is legal nothing else is, so any logit will do.
        return self.value(x.mean((2, 3))).squeeze(1), F.pad(moves, (0, 1))


def searcher(net: Net, version: int, **settings: Any) -> loa.Mcts:
    """loa's tree search, over `net`."""

    @torch.inference_mode()
    def evaluate(
        observations: NDArray[np.float32], masks: NDArray[np.bool_]
    ) -> tuple[Tensor, Tensor]:
        values, logits = net(torch.from_numpy(observations).to(DEVICE))
        return values.sigmoid().cpu(), logits.cpu()

    net.eval()
    # With half of the games in each batch, a GPU evaluates one half while the other is searched.
    batch = GAMES if DEVICE.type == "cpu" else GAMES // 2
    return loa.Mcts(evaluate, name="alphazero", version=str(version), batch=batch, **settings)


def train(
    net: Net,
    optimiser: torch.optim.Optimizer,
    window: deque[loa.SelfPlay],
    rng: np.random.Generator,
) -> float:
    """Fits the value to the games' results and the searches' scores, and the policy to the search's."""
    observations = np.concatenate([data.observations for data in window])
    policies = np.concatenate([data.policies for data in window])
    masks = np.concatenate([data.masks for data in window])
    targets = np.concatenate([(data.results + data.arrays["score"]) / 2 for data in window])
    net.train()
    losses = []
    for _ in range(STEPS):
        rows = rng.integers(len(targets), size=BATCH)
        turned = loa.transform(
            int(rng.integers(8)), observations[rows], policies[rows], masks[rows]
        )
        board, policy, legal, target = (
            torch.from_numpy(array).to(DEVICE) for array in (*turned, targets[rows])
        )
        values, logits = net(board)
        loss = F.binary_cross_entropy_with_logits(values, target) + F.cross_entropy(
            logits.masked_fill(~legal, -1e9), policy
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return float(np.mean(losses))


def rate(net: Net, version: int, games: int, layout: str, out: Path) -> pd.DataFrame:
    """A row for each opponent, with the score, the Elo and their intervals."""
    agents: list[loa.Mcts | str] = [searcher(net, version, nodes=RATED_SIMULATIONS), *OPPONENTS]
    # Each version gets other openings, so that no lucky draw of them flatters the whole curve.
    run = loa.match(
        agents,
        gauntlet=True,
        games=games,
        seed=version,
        layout=layout,
        threads=1,
        out=out,
        fresh=True,
        report=False,
    )
    return run.pairings[run.pairings["agent"] == "alphazero"]


def draw(curve: pd.DataFrame, path: Path) -> None:
    chart = loa.LineChart(
        curve,
        "minutes",
        "score",
        by="opponent",
        title="AlphaZero's score against each opponent",
        x_label="Minutes of learning",
        y_label="Score, with its 95% interval",
        percent=True,
    )
    chart.save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn Lines of Action by AlphaZero's method.")
    parser.add_argument(
        "--minutes", type=float, default=15, help="the time allowed, ratings included"
    )
    parser.add_argument("--search", choices=SEARCHES, default="puct", help="in self-play")
    parser.add_argument("--layout", default="6x6")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("results/alphazero"))
    args = parser.parse_args()

    start = time.monotonic()
    torch.manual_seed(args.seed)
    rng = np.random.default_rng(args.seed)
    net = Net().to(DEVICE)
    optimiser = torch.optim.AdamW(net.parameters(), lr=RATE, weight_decay=0.01)
    window: deque[loa.SelfPlay] = deque(maxlen=WINDOW)
    curve: list[pd.DataFrame] = []

    def minutes() -> float:
        return (time.monotonic() - start) / 60

    def record(version: int, games: int) -> None:
        rows = rate(net, version, games, args.layout, args.out / f"match-{version}")
        curve.append(rows.assign(round=version, minutes=minutes()))
        table = pd.concat(curve)
        table.to_csv(args.out / "curve.csv", index=False)
        draw(table, args.out / "curve.png")
        for row in rows.itertuples():
            print(f"  won {row.wins} of {row.games} games against {row.opponent}")

    print(f"Learning on {DEVICE}. With random weights:")
    record(0, 60)
    version, longest = 0, 0.0
    # The last rating takes about as long as two rounds.
    while minutes() + 3.5 * longest < args.minutes:
        began = minutes()
        player = searcher(net, version, **SEARCHES[args.search])
        version += 1
        # PyTorch needs the cores more than the search does, and one thread makes the largest batches.
        data = loa.selfplay(
            player,
            games=GAMES,
            plies=3,
            seed=1000 * args.seed + version,
            layout=args.layout,
            threads=1,
            out=args.out / f"games-{version}",
            fresh=True,
            report=False,
        )
        window.append(data)
        optimiser.param_groups[0]["lr"] = RATE * (1 + np.cos(np.pi * began / args.minutes)) / 2
        loss = train(net, optimiser, window, rng)
        torch.save(net.state_dict(), args.out / "network.pt")
        longest = max(longest, minutes() - began)
        print(
            f"Round {version}: {len(data.results)} positions, loss {loss:.3f}, {minutes():.1f} minutes"
        )
        if version % 8 == 0 and minutes() + 5 * longest < args.minutes:
            record(version, 60)
    print("The result:")
    record(version, 200)


if __name__ == "__main__":
    main()
