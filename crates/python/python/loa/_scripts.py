"""Loading the agent that `script:file=...,object=...` names."""

import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from ._agents import UserCode, as_agent
from ._work import is_ours


def load(
    modules: dict[Path, ModuleType], file: Path, name: str, keys: dict[str, Any]
) -> tuple[tuple[str, dict[str, Any]], list[UserCode]]:
    """The table and the code of the object `name`, with `keys` on top of its own."""
    if file not in modules:
        modules[file] = _run(file)
    found = getattr(modules[file], name, None)
    if not _is_agent(found):
        names = [key for key, value in vars(modules[file]).items() if _is_agent(value)]
        raise ValueError(
            f"{file} has no function or agent named {name!r}; it has {', '.join(names) or 'none'}"
        )
    code: list[UserCode] = []
    return (f"{file.name}, {name}", as_agent(found)._with(keys)._table(code)), code


def _is_agent(value: object) -> bool:
    return callable(value) and not isinstance(value, type)


def _run(file: Path) -> ModuleType:
    """Runs it as a module that is not `__main__`, and that can import its neighbours."""
    if not file.is_file():
        raise ValueError(f"there is no file {file}")
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    module = ModuleType(f"_loa_script_{file.stem}")
    module.__file__ = str(file)
    # Dataclasses and pickle look a module up by its name.
    sys.modules[module.__name__] = module
    # Cached bytecode might not be of the file whose hash the folder keeps.
    exec(compile(file.read_bytes(), file, "exec"), vars(module))  # noqa: S102
    return module


def describe(error: BaseException) -> str:
    """An exception for the command line to print, with the traceback through the user's code."""
    described = traceback.TracebackException.from_exception(error)
    described.stack[:] = [frame for frame in described.stack if not is_ours(frame.filename)]
    if not described.stack and not isinstance(error, SyntaxError):
        return str(error)
    return "its script raised an exception\n" + "".join(described.format()).rstrip()
