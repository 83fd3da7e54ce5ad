import shutil
from pathlib import Path

import loa
from support import evaluate

FIXTURES = Path(__file__).parents[3] / "tests/fixtures"


def play(games, out):
    """With two games, this made release-2/python."""
    mine = loa.Mcts(evaluate, name="mine", version="1", nodes=10)
    first = loa.Player(lambda game: game.legal_actions()[0], name="first", version="2")
    return loa.match([mine, first], games=games, layout="5x5", seed=1, out=out)


def test_a_stored_folder_of_python_agents_goes_on():
    shutil.copytree(FIXTURES / "release-2/python", "stored")
    stored = loa.load("stored").games
    assert len(stored) == 2 and stored.equals(play(4, "stored").games[:2])
    assert loa.load("stored").games.equals(play(4, "new").games)


def test_a_stored_folder_of_a_script_goes_on(command):
    shutil.copytree(FIXTURES / "release-3", ".", dirs_exist_ok=True)
    # With `--games 2 --out script`, this made release-3/script.
    match = "match script:file=mine.py,object=narrow,width=3 greedy --layout 5x5"
    assert "identical" in command("reproduce script --allow-external")
    command(f"{match} --games 4 --out script")
    command(f"{match} --games 4 --out new")
    assert loa.load("script").games.equals(loa.load("new").games)


def test_each_releases_runs_load():
    assert len(loa.load(FIXTURES / "release-1/agents").games) == 24
    data = loa.load(FIXTURES / "release-2/selfplay")
    assert len(data.observations) == (data.games["plies"] - 2).sum()
    assert len(loa.load(FIXTURES / "release-3/selfplay").games) == 3
