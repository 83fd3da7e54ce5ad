"""loa's own architecture in PyTorch, saved so that `network=` loads it.

loa selfplay alphabeta:nodes=500 --games 5000 --random-moves 0.03 --out results/data
python torch_network.py results/data mine.safetensors
loa match alphabeta:network=mine.safetensors,nodes=2000 alphabeta:nodes=2000
"""

import argparse
from pathlib import Path

import loa
import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional as F

ARCHITECTURE = "loa-2"


class Input(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        rows = loa.network.input_count(ARCHITECTURE)
        self.weight = nn.Parameter(0.02 * torch.randn(rows, width))
        self.bias = nn.Parameter(torch.full([width], 0.25))

    def forward(self, active: Tensor, offsets: Tensor) -> Tensor:
        sums = (F.embedding_bag(active, self.weight, offsets, mode="sum") + self.bias).clamp(0, 1)
        return sums[:, 0::2] * sums[:, 1::2]


class Network(nn.Module):
    """Its parameters have the names and shapes of the file's tensors."""

    def __init__(self, width: int = 128) -> None:
        super().__init__()
        self.input = Input(width)
        self.value_hidden, self.value = nn.Linear(width // 2, 16), nn.Linear(16, 1)
        self.policy_hidden = nn.Linear(width // 2, 32)
        self.policy = nn.EmbeddingBag(loa.network.MOVE_INPUTS, 32, mode="sum")
        nn.init.normal_(self.policy.weight, std=0.02)

    def forward(self, observations: NDArray[np.float32]) -> tuple[Tensor, Tensor]:
        """The value's logit, and a logit for each action that is very low where it is illegal."""
        inputs = loa.network.inputs(observations, ARCHITECTURE)
        active, offsets, moves, places = map(torch.from_numpy, inputs)
        pairs = self.input(active, offsets)
        values = self.value(F.relu6(self.value_hidden(pairs))).squeeze(1)
        legal = (self.policy(moves) * F.relu6(self.policy_hidden(pairs))[places // 513]).sum(1)
        logits = torch.full([len(pairs) * 513], -1e9).index_put([places], legal)
        return values, logits.view(-1, 513)

    @torch.no_grad()
    def clip(self) -> None:
        """Keeps every weight within what the file allows, at any width."""
        for name, parameter in self.named_parameters():
            limit = 127 / 128 if name == "input.weight" else 3
            parameter.clamp_(-limit, limit)

    def save(self, path: Path, board_size: int, rules: str) -> None:
        """loa rounds the floats to its integers when it loads them."""
        metadata = {"architecture": ARCHITECTURE, "board_size": str(board_size), "rules": rules}
        save_file(self.state_dict(), path, metadata)


def train(data: loa.SelfPlay, steps: int) -> Network:
    network, rng = Network(), np.random.default_rng(0)
    optimiser = torch.optim.AdamW(network.parameters(), lr=0.003)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    scores = data.arrays["score"]
    targets = np.where(np.isnan(scores), data.results, (scores + data.results) / 2)
    for _ in range(steps):
        rows = rng.integers(len(targets), size=512)
        boards, policies = loa.transform(
            int(rng.integers(8)), data.observations[rows], data.policies[rows]
        )
        values, logits = network(boards)
        loss = F.binary_cross_entropy_with_logits(values, torch.from_numpy(targets[rows]))
        # The network has no logit for a pass.
        loss += 0.03 * F.cross_entropy(logits[:, :512], torch.from_numpy(policies[:, :512]))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        network.clip()
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description="Train loa's architecture in PyTorch.")
    parser.add_argument("data", type=Path, help="a folder that `loa selfplay` made")
    parser.add_argument("out", type=Path, help="the safetensors file to write")
    parser.add_argument("--steps", type=int, default=2000)
    args = parser.parse_args()
    data = loa.load(args.data)
    if not isinstance(data, loa.SelfPlay):
        parser.error(f"{args.data} holds a match, not self-play")
    game = data.game(data.games["game"].iloc[0])
    train(data, args.steps).save(args.out, game.size, game.rules)


if __name__ == "__main__":
    main()
