"""Reads from a traceback whose code failed."""

import re
from collections.abc import Iterator

PROGRAM = "__main__"
"""Stands for any file outside the installed packages."""
TENSORFLOW = ("tensorflow", "tensorflow_core")
"""The packages that hold TensorFlow's own code."""
_CALLED = (*TENSORFLOW, "keras", "tf_keras")
_LONGEST_FRAME = 1500
"""The most characters between a frame's file name and the error below it."""
_END_OF_FILE_NAME = re.compile(r"""\.pyc?(?=["']?,line|in|:\d|\]\()|<ipython-input-|CellIn\[|<stdin|<string""")
"""Where a frame names its file, as Python, Jupyter, Colab and pytest print it, with the spaces taken out."""
_PACKAGE = re.compile(r"-packages[\\/]+(\w+)")
_LINUX_FILE = re.compile(r'File "/|/(?:site|dist)-packages/')
_SPACING = re.compile(r"[\s>]+")
"""What wrapping and quoting put inside a path."""
_PLAIN_UNDERSCORE = re.compile(r"(?<!\\)_")
"""Markdown escapes every underscore. Where one is not escaped, a backslash before another is Windows' separator."""


def failing_package(before_error: str) -> str | None:
    """The package whose code is the last frame of this text; PROGRAM for other code, and None where it has no frame."""
    return next(_packages_from_last(before_error), None)


def calling_package(before_error: str) -> str | None:
    """The same for the last frame outside TensorFlow and Keras, which holds the line that they have refused."""
    return next((each for each in _packages_from_last(before_error) if each not in _CALLED), None)


def protobuf_user(before_error: str) -> str | None:
    """The same for the last frame outside protobuf, which holds the generated code."""
    return next((each for each in _packages_from_last(before_error) if each != "google"), None)


def has_several_program_frames(text: str, error_start: int) -> bool:
    """Whether the traceback runs through more than one place in the program, as it does in a project of many files."""
    return list(_packages_from_last(_before(text, error_start))).count(PROGRAM) > 1


def has_linux_frames(text: str, error_start: int) -> bool:
    """Whether the traceback's files have Linux's paths. The error's own words may well hold one of Windows."""
    return bool(_LINUX_FILE.search(_before(text, error_start)))


def package_raising(text: str, error_start: int) -> str | None:
    """The failing package of the error that starts at this place in a log."""
    return failing_package(_before(text, error_start))


def _before(text: str, error_start: int) -> str:
    return text[max(0, error_start - _LONGEST_FRAME) : error_start]


def _packages_from_last(before_error: str) -> Iterator[str]:
    traceback = _SPACING.sub("", before_error).rpartition("Traceback(")[2]
    if not _PLAIN_UNDERSCORE.search(traceback.rpartition(".py")[0]):
        traceback = traceback.replace("\\_", "_")
    for frame in reversed(_END_OF_FILE_NAME.split(traceback)[:-1]):
        packages = _PACKAGE.findall(frame)
        yield packages[-1].lower() if packages else PROGRAM
