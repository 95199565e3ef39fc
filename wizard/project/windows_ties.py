"""Finds what a project's code can do on Windows itself, and not in WSL2."""

import re
from collections.abc import Callable, Iterable

from wizard.project.code_text import first_place
from wizard.project.kinds import is_side_file
from wizard.project.model import Import, Place

_WEBCAM = re.compile(r"Video(?:Capture\(\s*(?:-?\d|cv2?\.CAP_)|Stream\(\s*(?:src\s*=\s*)?\d)")
_ONLY_WINDOWS_HAS = ("winsound", "winreg", "win32api", "win32con", "win32gui", "win32ui", "win32com", "comtypes")
_CONTROL_THE_DESKTOP = ("pyautogui", "pydirectinput", "pynput", "pygetwindow", "mss", "dxcam")
"""In WSL2 these reach only Linux's own windows, if any."""


def webcam_in(source: str, place_of_line: Callable[[int], Place]) -> Place | None:
    """Find the first line that opens a camera by its number. A variable there may hold a video's name instead."""
    return first_place(_WEBCAM, source, place_of_line)


def first_for_windows(imports: Iterable[Import]) -> Import | None:
    """Give the first import that is of no use in WSL2, and for which its file has no fallback."""
    needed = (each for each in imports if not each.optional and not is_side_file(each.place.file))
    return next((each for each in needed if each.module in (*_ONLY_WINDOWS_HAS, *_CONTROL_THE_DESKTOP)), None)
