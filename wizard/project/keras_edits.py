"""Finds the lines of Keras code that a one-word edit cures, and that decide no version."""

import re
from collections.abc import Callable

from wizard.project.code_text import matches_in_code
from wizard.project.model import Place

_OTHER_BACKEND = re.compile(r"""environ\[ *["']KERAS_BACKEND["'] *\] *= *["'](?!tensorflow)\w""")
_OLD_HISTORY_KEY = re.compile(r"""history\[["'](?:val_)?acc["']\]""")
_ASKS_FOR_ACCURACY = re.compile(r"""metrics ?= ?\[["']accuracy["']""")


def other_backend_in(source: str, place_of_line: Callable[[int], Place]) -> Place | None:
    """Find the first line that takes Keras off TensorFlow. Many of Keras's examples choose JAX, and run on either."""
    return _first(_OTHER_BACKEND, source, place_of_line)


def old_history_key_in(source: str, place_of_line: Callable[[int], Place]) -> Place | None:
    """Find the first line that reads the metric "accuracy" as "acc". It fails only after the whole training."""
    place = _first(_OLD_HISTORY_KEY, source, place_of_line)
    return place if place and _ASKS_FOR_ACCURACY.search(source) else None


def _first(pattern: re.Pattern[str], source: str, place_of_line: Callable[[int], Place]) -> Place | None:
    found = next(matches_in_code(pattern, source), None)
    return place_of_line(source.count("\n", 0, found.start()) + 1) if found else None
