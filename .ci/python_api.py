"""Lists what the Python package has lost since a release: names, parameters and defaults.

It reads source and stubs, so it needs no build. `.ci/wheel` holds the stub to the native module.

Usage: python_api.py OLD-SOURCE-FOLDER NEW-SOURCE-FOLDER
"""

import sys

import griffe


def load(folder: str) -> griffe.Object | griffe.Alias:
    return griffe.load("loa", search_paths=[folder], allow_inspection=False, resolve_aliases=True)


def is_promised(breakage: griffe.Breakage) -> bool:
    """A private base class may go. Its public members are checked with each class that had them."""
    if breakage.kind is not griffe.BreakageKind.CLASS_REMOVED_BASE:
        return True
    removed = {str(base) for base in breakage.old_value} - {
        str(base) for base in breakage.new_value
    }
    return any(not name.rpartition(".")[2].startswith("_") for name in removed)


def main(old: str, new: str) -> int:
    breakages = list(filter(is_promised, griffe.find_breaking_changes(load(old), load(new))))
    for breakage in breakages:
        print(breakage.explain())
    print(f"Python: {len(breakages)} breaking changes")
    return 1 if breakages else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
