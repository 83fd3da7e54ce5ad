"""What every long call shares: its keywords, its progress bar and its warnings."""

import importlib.util
import inspect
import operator
import os
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

StrPath = str | os.PathLike[str]


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    if not (hasattr(value, "__index__") and least <= value <= most):
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return operator.index(value)


def is_ours(file: str) -> bool:
    """Whether a file is part of this package."""
    return Path(file).parent == Path(__file__).parent


def warn(text: str) -> None:
    """Warns at the line of the user's code that called into this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and is_ours(frame.f_code.co_filename):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, stacklevel=level)


@dataclass(kw_only=True)
class Options:
    """What `Options` in src/work.rs reads."""

    out: StrPath | None = None
    seed: int | None = None
    threads: int | None = None
    fresh: bool = False
    allow_changed_files: bool = False
    report: bool = True

    def __post_init__(self) -> None:
        if self.out is not None and not isinstance(self.out, str | os.PathLike):
            raise TypeError(f"out must be a folder's path, not {self.out!r}")
        if self.seed is not None:
            self.seed = whole_number("seed", self.seed, 0, 2**63 - 1)
        if self.threads is not None:
            self.threads = whole_number("threads", self.threads, 1, 4096)
        self.fresh, self.report = bool(self.fresh), bool(self.report)
        self.allow_changed_files = bool(self.allow_changed_files)


class Monitor:
    """Shows what `Monitor` in src/work.rs reports, for as long as a `with` block lasts."""

    def __init__(self, shows_progress: bool, unit: str = "game") -> None:
        self._shows_progress, self._unit = shows_progress, unit
        self._stage: str | None = None
        self._bar: Any = None

    def progress(self, stage: str, done: int, total: int | None) -> None:
        if not self._shows_progress:
            return
        # A bar is made at its first report, so that resumed work does not count toward the speed.
        if stage != self._stage:
            self._close_bar()
            self._stage, self._bar = stage, _new_bar(initial=done, total=total, unit=self._unit)
        self._bar.update(done - self._bar.n)

    def warn(self, text: str) -> None:
        warn(text)

    def _close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close_bar()


def _new_bar(**keywords: Any) -> Any:
    """A widget or a text bar in a notebook, a text bar on a terminal, and none in a log."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    is_in_notebook = hasattr(shell, "kernel")
    if is_in_notebook and importlib.util.find_spec("ipywidgets"):
        from tqdm import notebook

        return notebook.tqdm(leave=False, **keywords)
    from tqdm import tqdm

    return tqdm(leave=False, disable=False if is_in_notebook else None, **keywords)
