"""These test the installed wheel: `just test-wheel` builds and installs it."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the `loa` command that the wheel installed, and returns its stdout."""

    def run(line, status=0):
        program = Path(sys.executable).with_name("loa")
        done = subprocess.run([program, *line.split()], capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stdout if status == 0 else done.stderr

    return run
