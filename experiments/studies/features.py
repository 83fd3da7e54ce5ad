#!/usr/bin/env python3
"""What each feature of the evaluation is worth.

Features overlap, so zeroing one weight would mostly measure how the others were fitted around it.
Instead the weights are fitted afresh without each feature, on the same games, and each set then
meets the set that was fitted with every feature. Run it from the project's root.
"""

import argparse
import subprocess
from pathlib import Path

WORK = Path("results/features-work")
DATA = """\
name = "features-data"
seed = 21
games = 12000
openings = { plies = 6 }
agents = ["alphabeta:nodes=600,random_ties=on,name=a", "alphabeta:nodes=700,random_ties=on,name=b"]
"""
FIT = """\
agent = {{ kind = "greedy", weights = "zero" }}
fit = {{ data = "data/games.csv", validation = 0, round_games = 0, freeze = {frozen} }}
match = {{ games = 2 }}
"""
# Of the features that MIA does not have, those whose removal alone costs least.
LEAST = [
    "stray_mobility",
    "joining_moves",
    "wholeness",
    "strays",
    "unity",
    "cutting_captures",
    "joining_captures",
    "urgent_targets",
]
GAUNTLET = 'name = "features"\nseed = 22\ngames = 1000\nformat = "gauntlet"\nanchor = "all"\n'
AGENT = '[[agents]]\nname = "{name}"\nkind = "alphabeta"\nnodes = 600\nweights = "{weights}"\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loa", help="path of a release build of loa")
    loa = parser.parse_args().loa

    def run(command: str, name: str, text: str, out: Path) -> None:
        file = WORK / f"{name}.toml"
        file.write_text(text, encoding="utf-8")
        subprocess.run([loa, command, file, "--out", out], check=True)

    WORK.mkdir(parents=True, exist_ok=True)
    run("run", "data", DATA, WORK / "data")
    listing = subprocess.check_output([loa, "agents", "--features"], text=True)
    features = [line.split()[0] for line in listing.splitlines()[1:]]
    gauntlet = GAUNTLET
    singly = [(f"no {feature}", [feature]) for feature in features]
    for name, frozen in [("all", []), *singly, ("none of the eight least", LEAST)]:
        folder = name.replace(" ", "-")
        run("tune", folder, FIT.format(frozen=frozen), WORK / folder)
        gauntlet += AGENT.format(name=name, weights=f"{folder}/weights.toml")
    run("run", "gauntlet", gauntlet, Path("results/features"))


if __name__ == "__main__":
    main()
