"""What all results with a report share: writing it, and showing its answer in a notebook."""

from __future__ import annotations

import html
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from . import _loa
from ._tables import read_table
from ._work import StrPath, warn

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class _Paper:
    """What `Paper` in src/folders.rs reads."""

    width: float
    font_size: float | None
    outline: bool


class Reported:
    """Results that have a report. It is made from their folders as they stand when it is asked for."""

    def __init__(self, folders: list[Path], anchor: str | None) -> None:
        self._folders, self._anchor = [folder.absolute() for folder in folders], anchor

    def _report(self) -> _loa.FolderReport:
        return _loa.FolderReport(self._folders, self._anchor)

    def _members(self) -> dict[str, Reported]:
        """The results in its subfolders, which have reports of their own."""
        return {}

    def _worked_out(self, name: str) -> pd.DataFrame:
        """A table of the report, whether or not that has been written."""
        with tempfile.TemporaryDirectory() as folder:
            self._report().write_tables(Path(folder))
            return read_table(Path(folder, name))

    @cached_property
    def answer(self) -> str:
        """The paragraphs that open its report, with any caveats."""
        return "\n\n".join(self._report().answer()[1])

    def report(
        self,
        out: StrPath | None = None,
        *,
        paper: bool = False,
        width: float = 3.25,
        font_size: float | None = None,
        outline: bool = False,
        font: StrPath | None = None,
    ) -> Path:
        """Writes the tables, the charts and report.html, as `loa report` does, and returns the page's path.

        They go to `out`, or else to its own folder. With `paper` it also writes each chart as a PDF
        and each table as LaTeX, for a column of `width` inches.
        """
        if out is None and len(self._folders) > 1:
            raise ValueError("name a folder for the runs' joint report as `out`")
        if not paper and (outline or font_size is not None):
            raise ValueError("outline and font_size are for paper=True")
        folder = self._folders[0] if out is None else Path(out).absolute()
        style = _Paper(width, font_size, bool(outline)) if paper else None
        self._write(folder, None if font is None else Path(font), style)
        return folder / "report.html"

    def _write(self, folder: Path, font: Path | None, paper: _Paper | None) -> None:
        for text in self._report().write(folder, font, paper):
            warn(text)
        for name, member in self._members().items():
            member._write(folder / name, font, paper)

    def _repr_html_(self) -> str:
        report = self._report()
        title, paragraphs = report.answer()
        parts = [f"<p><b>{html.escape(title)}</b></p>"]
        parts += (f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)
        if chart := report.main_chart():
            parts.append(f'<div style="overflow-x: auto">{chart}</div>')
        return "\n".join(parts)
