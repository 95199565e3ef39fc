"""Finds where a project's code chooses its card with CUDA_VISIBLE_DEVICES."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from wizard.project.code_text import matches_in_code
from wizard.project.model import Place

_VARIABLE = "CUDA_VISIBLE_DEVICES"
_KEY = rf""" *["']{_VARIABLE}["'] *"""
_SETTING = re.compile(rf"environ(?:\[{_KEY}\] *=(?!=)|\.setdefault\({_KEY},) *(.*)")
_FIRST_CARD = re.compile(r"""["']0\b""")
_NO_CARD = re.compile(r"""(["']) *(?:-1)?\1 *(?:[#)]|$)""")


@dataclass
class CardChoice:
    """The first line of each kind, among the files that have been read."""

    by_number: Place | None = None
    """It may ask for another card than the first: by a number, or by an argument or a setting."""
    hides: Place | None = None
    """It hides every card, whenever its file runs."""

    def read(self, source: str, place_of_line: Callable[[int], Place]) -> None:
        if _VARIABLE not in source:
            return
        live = list(matches_in_code(_SETTING, source))
        for setting in live:
            line_start = source.rfind("\n", 0, setting.start()) + 1
            place = place_of_line(source.count("\n", 0, line_start) + 1)
            if _NO_CARD.match(setting[1]):
                if setting is live[-1] and source.startswith(("os.environ", "environ"), line_start):
                    self.hides = self.hides or place
            elif not _FIRST_CARD.match(setting[1]):
                self.by_number = self.by_number or place
