"""Run with `LOA=target/release/loa python -m pytest tests/python`."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "experiments" / "openspiel"))


@pytest.fixture(scope="session")
def loa():
    path = Path(os.environ.get("LOA", ROOT / "target" / "release" / "loa")).resolve()
    assert path.is_file(), f"build {path}, or set LOA to the program's path"
    return str(path)
