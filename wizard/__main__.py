"""Runs the command line as a process of its own: python -m wizard, tf-gpu-wizard and the frozen programs."""

import contextlib
import gc
import os
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""Python's own 700 has it search the new modules for garbage again and again, which is a tenth of a quick command."""


def collect_less_often() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def run() -> None:
    collect_less_often()
    from wizard.cli import main

    status = main()
    gc.freeze()  # or Python searches everything once more as it exits
    sys.exit(status)


if __name__ == "__main__":
    # python -m looks in the working folder first, where a user's random.py would take the place of Python's.
    with contextlib.suppress(FileNotFoundError):  # that folder may have been deleted
        sys.path = [folder for folder in sys.path if folder != os.getcwd()]
    run()
