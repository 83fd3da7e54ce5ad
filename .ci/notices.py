"""Prints the licences of all that is compiled into the Python package, as its NOTICES file."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

TARGETS = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
]
LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
HEADING = """\
The loa package is compiled with the Rust standard library (copyright The Rust Project Developers,
MIT OR Apache-2.0), the DejaVu Sans font and the crates below, which keep their own licences.
Where a crate offers a choice that includes the MIT licence, that is the one given.

`just notices` writes this file."""


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], text=True)


def linked_crates() -> list[dict[str, Any]]:
    """Other people's crates that the module links on any platform. Macros leave no code in it."""
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "-p=loa-python", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [it for it in packages if it["source"] and (it["name"], f"v{it['version']}") in linked]


def notices_of(crate: dict[str, Any]) -> list[tuple[str, str]]:
    """Each text that must go with a crate, and what it is for."""
    name, folder = crate["name"], Path(crate["manifest_path"]).parent
    files = sorted(it for it in folder.iterdir() if it.is_file() and LICENCE_FILE.match(it.name))
    mit = [file for file in files if "mit" in file.name.lower()]
    if mit and " AND " not in crate["license"]:
        files = mit
    notices = [(name, file.read_text(encoding="utf-8")) for file in files]
    # A link to a file outside the crate is published as just its path.
    notices = [(name, text) for name, text in notices if not text.startswith("../")]
    if not notices:
        authors = ", ".join(crate["authors"]) or f"the authors of {name}"
        notices = [(name, f"By {authors}, under {crate['license']}. It ships no licence text.")]
    if name == "dejavu":
        [licence] = folder.glob("assets/*/LICENSE")
        notices.append(("The DejaVu fonts", licence.read_text(encoding="utf-8")))
    return notices


def main() -> None:
    # Many crates have the same text, apart from its wrapping.
    names: dict[str, set[str]] = defaultdict(set)
    texts: dict[str, str] = {}
    for crate in linked_crates():
        for name, text in notices_of(crate):
            words = " ".join(text.split())
            names[words].add(name)
            texts.setdefault(words, "\n".join(line.rstrip() for line in text.splitlines()))
    print(HEADING)
    for words in sorted(texts, key=lambda words: (min(names[words]), words)):
        title = ", ".join(sorted(names[words]))
        print(f"\n{'=' * 80}\n{title}\n{'=' * 80}\n\n{texts[words].strip()}")


if __name__ == "__main__":
    main()
