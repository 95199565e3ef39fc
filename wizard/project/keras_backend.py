"""Finds where a project's code has Keras compute with something other than TensorFlow."""

import re
from collections.abc import Callable

from wizard.project.code_text import matches_in_code
from wizard.project.model import Place

_OTHER_BACKEND = re.compile(r"""environ\[ *["']KERAS_BACKEND["'] *\] *= *["'](?!tensorflow)\w""")


def other_backend_in(source: str, place_of_line: Callable[[int], Place]) -> Place | None:
    """Find the first line that sets it so. Many of Keras's own examples choose JAX, and run on TensorFlow too."""
    setting = next(matches_in_code(_OTHER_BACKEND, source), None)
    return place_of_line(source.count("\n", 0, setting.start()) + 1) if setting else None
