"""Finds an exception of a class that no list can hold, such as one that the program defines itself."""

import re

from wizard.explain.failures import FAILED_IN_PYCHARM, TRACEBACK, UNEXPLAINED_FAILURES, VAGUE_ERROR
from wizard.explain.frames import PROGRAM, package_raising
from wizard.explain.matcher import Match, SearchedLog

_EXCEPTION = ("{Error|Exception}:", "StopIteration")
_CHILD_FAILED = ("returned non-zero exit status", "died with <Signals.")
OWN_ERROR_PHRASES = (*_EXCEPTION, *_CHILD_FAILED)
_OF_ANOTHER_KIND = (*(set(UNEXPLAINED_FAILURES) - {VAGUE_ERROR, FAILED_IN_PYCHARM}), *_CHILD_FAILED)
_SET_UP_WORDS = re.compile(
    rb"gpu|cpu|cuda|cudnn|cublas|nvidia|card|accelerat|device|driver|memory"
    rb"|tensor|keras|python|version|install|librar|\.dll|\.so|winerror"
    rb"|[\x80-\xff]"  # another language, whose words are not known
)
_LONGEST_MESSAGE = 300


def own_error(log: SearchedLog) -> Match | None:
    """The exception that ends the last traceback, if it is raised outside the packages and is not about the set-up."""
    traceback = log.last_start(TRACEBACK)
    error = log.first_after(_EXCEPTION, traceback) if traceback >= 0 else None
    if error is None or log.find(_OF_ANOTHER_KIND):
        return None
    if _SET_UP_WORDS.search(log.squeezed, error.end, error.end + _LONGEST_MESSAGE):
        return None
    start, _end = log.span(error)
    return error if package_raising(log.text, start) == PROGRAM else None
