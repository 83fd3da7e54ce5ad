"""Our CSV files as DataFrames."""

from __future__ import annotations

import gzip
import io
from pathlib import Path
from typing import TYPE_CHECKING

from . import _loa

if TYPE_CHECKING:
    import pandas as pd

_TEXT_COLUMNS = [
    "black",
    "white",
    "agent",
    "opponent",
    "sweep",
    "moves",
    "fen",
    "problem",
    "sha256",
]


def frame(content: bytes) -> pd.DataFrame:
    # It takes longer to import than all the rest, and the command line needs none of it.
    import pandas as pd

    if not content:
        return pd.DataFrame()
    # A name such as "None" or "007" stays text. Beside `seconds`, `moves` is a count.
    columns = pd.read_csv(io.BytesIO(content), nrows=0).columns
    counts = ["moves"] if "seconds" in columns else []
    texts = [name for name in columns if name in _TEXT_COLUMNS and name not in counts]
    table = pd.read_csv(
        io.BytesIO(content),
        dtype=dict.fromkeys(texts, str),
        keep_default_na=False,
        na_values={name: [""] for name in columns if name not in texts},
    )
    for name in texts:
        table[name] = table[name].map(_loa.unguard)
    return table


def read_table(file: Path) -> pd.DataFrame:
    """A file or its gzipped twin, or an empty table if there is neither."""
    if not file.exists():
        packed = file.with_name(f"{file.name}.gz")
        return frame(gzip.decompress(packed.read_bytes()) if packed.exists() else b"")
    content = file.read_bytes()
    # A kill may have torn the last row.
    return frame(content[: content.rfind(b"\n") + 1])
