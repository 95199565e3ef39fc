"""Finds the lines of Keras code that a one-word edit cures, and that decide no version."""

import re
from collections.abc import Callable

from wizard.project.code_text import first_place
from wizard.project.model import Place

_OTHER_BACKEND = re.compile(r"""environ\[ *["']KERAS_BACKEND["'] *\] *= *["'](?!tensorflow)\w""")
_OLD_HISTORY_KEY = re.compile(r"""history\[["'](?:val_)?acc["']\]""")
_ASKS_FOR_ACCURACY = re.compile(r"""metrics ?= ?\[["']accuracy["']""")


def other_backend_in(source: str, place_of_line: Callable[[int], Place]) -> Place | None:
    """Find the first line that takes Keras off TensorFlow. Many of Keras's examples choose JAX, and run on either."""
    return first_place(_OTHER_BACKEND, source, place_of_line)


def old_history_key_in(source: str, place_of_line: Callable[[int], Place]) -> Place | None:
    """Find the first line that reads the metric "accuracy" as "acc". It fails only after the whole training."""
    place = first_place(_OLD_HISTORY_KEY, source, place_of_line)
    return place if place and _ASKS_FOR_ACCURACY.search(source) else None
