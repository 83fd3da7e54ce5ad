"""The `loa` command."""

import signal
import sys

from . import _loa


def main() -> None:
    # Python's handler would wait for bytecode that never runs, and the command sets its own.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_loa.main([sys.executable, "-P", "-m", "loa"], sys.argv[1:]))


if __name__ == "__main__":
    main()
