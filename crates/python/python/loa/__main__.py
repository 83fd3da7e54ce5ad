"""The `loa` command."""

import contextlib
import signal
import sys

from . import _loa


def main() -> None:
    # Python's handler would wait for bytecode that never runs, and the command sets its own.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # What a script prints must not mix with the command's JSON or the engine protocol.
    with contextlib.redirect_stdout(sys.stderr):
        status = _loa.main([sys.executable, "-P", "-m", "loa"], sys.argv[1:])
    sys.exit(status)


if __name__ == "__main__":
    main()
