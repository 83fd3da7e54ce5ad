"""The arrays and targets of self-play."""

import loa
import numpy as np
import pytest

# Black wins at once by one move only.
START = "l2l/4/3L/L3 w"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("agent", ["mcts:nodes=50", "alphabeta:nodes=50"])
def test_the_policy_is_the_searchs_choice_whichever_move_was_played(agent):
    data = loa.selfplay(agent, games=40, layout=START, plies=0, random_moves=0.5)
    first, game = data.arrays["ply"] == 0, loa.Game(START)
    (best,) = set(data.arrays["best"][first].tolist())
    assert loa.Game(START, moves=[game.to_move(best)]).winner == "black"
    assert (data.policies[first, best] == 1).all()
    differs = data.arrays["action"] != data.arrays["best"]
    assert differs[first].sum() > 5 and data.arrays["random"][differs].all()
    assert np.allclose(data.policies.sum(1), 1)


def test_a_missing_or_damaged_file_is_named_with_its_cure():
    path = loa.selfplay("random", games=2100, layout="4x4").path
    for name in ["00001.npz", "00002.npz"]:
        file = path / "positions" / name
        content = file.read_bytes()
        file.unlink()
        with pytest.raises(ValueError, match=f"{name}.*missing.*self-play again"):
            _ = loa.load(path).arrays
        file.write_bytes(content[: len(content) // 2])
        with pytest.raises(ValueError, match=f"{name} is damaged.*delete it"):
            _ = loa.load(path).arrays
        file.write_bytes(content)
    assert len(set(loa.load(path).arrays["game"].tolist())) == 2100
