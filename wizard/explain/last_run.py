"""Finds where the last run starts, in a log that also holds an earlier, failed one."""

import re
from collections.abc import Sequence

from wizard.explain.facts import GPU_IN_USE, TRAINING_GOES_ON
from wizard.explain.failures import TRACEBACK, UNEXPLAINED_FAILURES
from wizard.explain.matcher import MOST_MATCHES, Match, SearchedLog
from wizard.explain.other_errors import PYTHON_ERRORS
from wizard.explain.ranking import Hit

_START_UP = ("This TensorFlow binary is optimized", "oneDNN custom operations are on", "Using TensorFlow backend")
_FIRST_EPOCH = ("Epoch 1/",)
RUN_PHRASES = (*_START_UP, *_FIRST_EPOCH)
_FAILURES = (*TRACEBACK, *PYTHON_ERRORS, *UNEXPLAINED_FAILURES)
_SCRIPT_STARTED = re.compile(r"[$>%#] ?(?:python[\d.]*|py)(?:\.exe)? +\S+\.py\b")
"""A prompt with a command that runs a script. A one-line test is no new run: it is pasted to shed light on one."""
_MOST_SEARCHED = 1 << 20


def last_run_start(log: SearchedLog, hits: Sequence[Hit]) -> int:
    """The place in the text from which the log is to be judged; 0 where all of it counts."""
    causes = [hit for hit in hits if hit.is_cause]
    faults = [hit for hit in causes if hit.finding.severity == "error"] or causes
    last_failure = log.last_start(_FAILURES)
    last_fault = max([last_failure, *(_last_start(log, hit) for hit in faults)])
    if last_fault < 0:
        return 0
    has_stopped = last_failure >= 0 or any(hit.rule.fatal for hit in faults)
    if good_run := _good_run_after(log, last_fault, faults, has_stopped):
        fault = _text_position(log, last_fault)
        start = _text_position(log, good_run.start)
        return log.text.rfind("\n", fault, start) + 1 or start  # a flattened log has no line to go back to
    return _start_of_second_failure(log, faults, last_fault)


def _good_run_after(log: SearchedLog, position: int, faults: Sequence[Hit], has_stopped: bool) -> Match | None:
    """The start of a later run that got past these faults."""
    finds_card = log.first_after(GPU_IN_USE, position)
    if finds_card and faults and all(hit.finding.record.disproved_by and not hit.rule.from_program for hit in faults):
        return log.first_after((*_START_UP, *GPU_IN_USE), position)
    # After a message that stops nothing, training goes on without the card.
    if not finds_card and not all(hit.rule.fatal for hit in faults):
        return None
    signs = (*RUN_PHRASES, *GPU_IN_USE) if has_stopped else _START_UP
    start = log.first_after(signs, position)
    return start if start and log.first_after(TRAINING_GOES_ON, start.start) else None


def _start_of_second_failure(log: SearchedLog, faults: Sequence[Hit], last_fault: int) -> int:
    """Where a script was started again after a run had been stopped; 0 if none was."""
    stops = [*log.find(TRACEBACK), *(hit.matches[0] for hit in faults if hit.rule.fatal)]
    if not stops:
        return 0
    end = _text_position(log, last_fault)
    start = max(_text_position(log, min(stop.start for stop in stops)), end - _MOST_SEARCHED)
    commands = list(_SCRIPT_STARTED.finditer(log.text, start, end))
    return commands[-1].start() if commands else 0


def _last_start(log: SearchedLog, hit: Hit) -> int:
    """Where a hit's message last occurs, even beyond the matches that are kept."""
    kept = max(match.start for match in hit.matches)
    may_go_on = len(log.find(hit.rule.phrases)) >= MOST_MATCHES
    return max(kept, log.last_start(hit.rule.phrases)) if may_go_on else kept


def _text_position(log: SearchedLog, position: int) -> int:
    return log.span(Match(position, position + 1, {}))[0]
