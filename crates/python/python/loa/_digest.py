"""A hash of the user's code, by which a folder notices that a function has been redefined.

It covers the function's bytecode, constants and defaults, and those of the functions and classes
of its own module that it names. It leaves out variables and weights, which change as a program runs.
"""

import functools
import hashlib
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType

# Bytecode differs between releases of Python, so only hashes with the same label are compared.
_LABEL = f"its code under Python {sys.version_info.major}.{sys.version_info.minor}"


def code_digest(function: object) -> tuple[str, str] | None:
    """What was hashed and its SHA-256, or None if there is no Python code to hash."""
    parts = []
    while isinstance(function, functools.partial):
        parts.append(_constant((function.args, tuple(sorted(function.keywords.items())))))
        function = function.func
    waiting = _functions_of(function if inspect.isroutine(function) else type(function))
    if not waiting:
        return None
    module, seen = waiting[0].__module__, set()
    while waiting:
        current = waiting.pop(0)
        if current not in seen:
            seen.add(current)
            defaults = (current.__defaults__, tuple((current.__kwdefaults__ or {}).items()))
            parts.append(_constant((current.__code__, defaults)))
            waiting += (named for named in _named_by(current) if named.__module__ == module)
    return _LABEL, hashlib.sha256(repr(parts).encode()).hexdigest()


def _functions_of(thing: object) -> list[FunctionType]:
    """A function, a class's own methods, or a bound method with the others of its class."""
    if inspect.ismethod(thing):
        return _functions_of(thing.__func__) + _functions_of(type(thing.__self__))
    if isinstance(thing, type):
        methods = (value for value in vars(thing).values() if not isinstance(value, type))
        return [function for method in methods for function in _functions_of(method)]
    # A decorator's own code says nothing of what it wraps.
    if inspect.isroutine(thing):
        thing = inspect.unwrap(thing)
    return [thing] if isinstance(thing, FunctionType) else []


def _named_by(function: FunctionType) -> Iterator[FunctionType]:
    for name in _names_in(function.__code__):
        yield from _functions_of(function.__globals__.get(name))
    for cell in function.__closure__ or ():
        # A cell is empty until its variable is set.
        with suppress(ValueError):
            yield from _functions_of(cell.cell_contents)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _constant(value: object) -> object:
    """A form whose text is the same in every process. Whatever is not a constant is left out."""
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _constant(value.co_consts)
    if isinstance(value, tuple):
        return [_constant(item) for item in value]
    if isinstance(value, frozenset):
        return sorted(repr(_constant(item)) for item in value)
    return value if type(value) in (bool, int, float, complex, str, bytes) else None
