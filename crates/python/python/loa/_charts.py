"""The user's own curves, drawn as loa's charts are."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from . import _loa

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class _Point:
    x: float
    y: float
    interval: tuple[float, float] | None


@dataclass
class _Curves:
    """What `Curves` in src/chart.rs reads."""

    title: str
    x_label: str
    y_label: str
    log_x: bool
    percent: bool
    series: list[tuple[str, list[_Point]]]


class LineChart:
    """The column `y` against the column `x`, with a curve for each value of the column `by`.

    The columns `y_low` and `y_high`, such as `score_low` and `score_high`, give error bars if the
    table has them. With `percent`, `y` runs from 0 to 1 and is shown as a percentage.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        x: str,
        y: str,
        *,
        by: str | None = None,
        title: str = "",
        x_label: str | None = None,
        y_label: str | None = None,
        log_x: bool = False,
        percent: bool = False,
    ) -> None:
        for column in (x, y, by):
            if column is not None and column not in table.columns:
                raise ValueError(
                    f"the table has no column {column!r}; it has {list(table.columns)}"
                )
        groups = [("", table)] if by is None else list(table.groupby(by, sort=False))
        series = [(str(name), _points(rows.sort_values(x), x, y)) for name, rows in groups]
        self._curves = _Curves(title, x_label or x, y_label or y, log_x, percent, series)

    def svg(self) -> str:
        """The chart as an SVG image."""
        return _loa.chart_svg(self._curves)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as SVG or PNG, by the ending of the file's name."""
        path = Path(path)
        match path.suffix.lower():
            case ".svg":
                path.write_text(self.svg(), encoding="utf-8")
            case ".png":
                path.write_bytes(_loa.chart_png(self._curves))
            case _:
                raise ValueError(f"a chart is saved as .svg or .png, not as {path.name}")

    def _repr_svg_(self) -> str:
        return self.svg()


def _points(rows: pd.DataFrame, x: str, y: str) -> list[_Point]:
    ends = [f"{y}_low", f"{y}_high"]
    if not set(ends) <= set(rows.columns):
        return [_Point(at, value, None) for at, value in rows[[x, y]].to_numpy(float)]
    numbers = rows[[x, y, *ends]].to_numpy(float)
    return [_Point(at, value, (low, high)) for at, value, low, high in numbers]
