"""The one-line answer about a log: a set-up fault, another kind of error, an unknown failure, or nothing wrong."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wizard.catalog.names import package_with
from wizard.diagnose.causes.hardware import CHECK_THIS_PC
from wizard.explain.explanation import Verdict
from wizard.explain.facts import DRIVER_ANSWERS, GPU_IN_USE, facts_in
from wizard.explain.failures import (
    FROM_A_LIST,
    LOGGED_ERROR,
    MAYBE_SET_UP,
    PIN_NOT_FOUND,
    TRACEBACK,
    UNEXPLAINED_FAILURES,
    WHEEL_NOT_SUPPORTED,
)
from wizard.explain.frames import PROGRAM, TENSORFLOW, has_linux_frames, package_raising
from wizard.explain.inputs import NO_DATA, NO_PRICES
from wizard.explain.matcher import Match, SearchedLog
from wizard.explain.noise import LOGGED_NOTE, NOISE_PHRASES
from wizard.explain.other_errors import (
    IN_ANY_RELEASE,
    INTERRUPTED,
    MISSING_MODULE,
    MISSING_PROGRAM,
    OF_CHANGED_INTERFACE,
    OF_CHANGED_PACKAGE,
    OF_THE_PROGRAM,
    OTHER_ERRORS,
    PYTHON_ERRORS,
    WITH_ANY_CARD,
)
from wizard.explain.own_error import own_error
from wizard.explain.paths import missing_path
from wizard.explain.ranking import Hit
from wizard.explain.terminal import failed_command
from wizard.i18n import N_, Text

_LONGEST_PREFIX = 160
"""The most squeezed bytes between the start of a logged line and its message."""
_NAME_OF_PROGRAM = re.compile(r"No module named (\w+)")
_FAILED_DOWNLOAD = re.compile(r" Failed downloads?:")
_WHOLE_PROJECT = "tf-gpu-wizard setup --project ."
_CAUSE_NOT_SHOWN = Text(N_("Something failed, but this log does not show why."))
_OF_PROGRAM_OR_PACKAGES = Text(N_("This error comes from the program or its packages, not from the card's set-up."))
_OF_PACKAGES_BESIDE_FAULT = Text(
    N_("The program stopped because of its own code or its packages. The log also shows a set-up problem.")
)
_OF_THE_COMMAND = Text(N_("This error comes from the command, not from TensorFlow or the card."))
_STOPPED_BY_HAND = Text(N_("The program was stopped with Ctrl+C or a Stop button."))
_IF_IT_WAS_SLOW = Text(N_("If it seemed stuck or slow, see whether it uses the card: tf-gpu-wizard run PROGRAM.py"))
_GIVE_IT_ALL = Text(N_("Give the whole output, from its first line to its last."))
_PIN_OF_ANOTHER_PYTHON = Text(
    N_(
        "That version may be for another Python. If a TensorFlow project asks for it, run this in its folder: {command}"
    ),
    command=_WHOLE_PROJECT,
)
_LIST_REFUSED = Text(
    N_("pip stopped at a list of packages. If it is a TensorFlow project's, run this in its folder: {command}"),
    command=_WHOLE_PROJECT,
)
PACKAGE_MAY_HAVE_CHANGED = Text(
    N_(
        "Start with the marked line. If this program worked for its author, a package has probably changed since. "
        "To get the versions that it was written for, run this in its folder: {command}"
    ),
    command=_WHOLE_PROJECT,
)
UNKNOWN_MODULE = Text(
    N_(
        "A package is missing, or is not the version that the program was written for. "
        "If the program came with a list of packages, run this in its folder: {command}"
    ),
    command=_WHOLE_PROJECT,
)
_RUN_THE_LIVE_TEST = Text(N_("Run the live test: it shows whether the card really computes."))


@dataclass(frozen=True)
class Judgement:
    """A verdict with its words."""

    verdict: Verdict
    headline: Text
    advice: Text | None = None
    errors: Sequence[Match] = ()
    """The errors in the log that no rule stands for."""

    @property
    def suggests_project(self) -> bool:
        return self.advice is not None and _WHOLE_PROJECT in str(self.advice)


def judge(log: SearchedLog, hits: Sequence[Hit]) -> Judgement:
    """The verdict on a log, given its hits in rank order."""
    causes = [hit for hit in hits if hit.is_cause]
    was_stopped = any(hit.rule.fatal and hit.finding.severity == "error" for hit in hits)
    if not was_stopped and (unrelated := _unrelated_error(log, hits)):
        return unrelated
    if was_stopped or causes:
        first = (causes or hits)[0]
        return Judgement("cause", first.finding.title, errors=log.find(UNEXPLAINED_FAILURES))
    if (failed := failed_command(log)) and not _went_on(log, failed.errors[-1]):
        return Judgement("unrelated", _OF_THE_COMMAND, failed.advice, failed.errors)
    if (interrupts := log.find(INTERRUPTED)) and not log.find(UNEXPLAINED_FAILURES):
        return Judgement("unrelated", _STOPPED_BY_HAND, _IF_IT_WAS_SLOW, interrupts)
    if errors := _unexplained_errors(log):
        return Judgement("unknown", _CAUSE_NOT_SHOWN, _advice_without_cause(log), errors)
    return _without_errors(log)


def _went_on(log: SearchedLog, error: Match) -> bool:
    """Whether TensorFlow ran below this error, which then has stopped nothing."""
    return any(line.start > error.start for line in log.find((*LOGGED_NOTE, *LOGGED_ERROR, *GPU_IN_USE)))


def _advice_without_cause(log: SearchedLog) -> Text:
    if log.find([PIN_NOT_FOUND, WHEEL_NOT_SUPPORTED]):
        return _PIN_OF_ANOTHER_PYTHON
    return _LIST_REFUSED if log.find(FROM_A_LIST) else Text(CHECK_THIS_PC)


def _unrelated_error(log: SearchedLog, hits: Sequence[Hit]) -> Judgement | None:
    """The verdict "unrelated", if the log holds an error that the set-up cannot be behind."""
    has_cause = any(hit.is_cause for hit in hits)
    if _may_be_provoked(log, hits):
        return None
    if log.find(MAYBE_SET_UP) and not has_cause:
        return None
    if has_cause:
        headline = N_("The error that stopped the program is not a set-up problem, but the log shows one too.")
    else:
        headline = N_("This error is not a set-up problem.")
    advice, errors = _other_errors(log, hits)
    if not errors:
        own = own_error(log)
        return Judgement("unrelated", Text(headline), Text(OF_THE_PROGRAM), [own]) if own else None
    start, _end = log.span(errors[-1])
    package = package_raising(log.text, start)
    if not has_cause and package is None and _could_be_another_releases(log, errors[-1]):
        return Judgement("unknown", _CAUSE_NOT_SHOWN, _GIVE_IT_ALL, errors)
    in_any_release = any(map(errors[-1].overlaps, log.find(IN_ANY_RELEASE)))
    more_exact = _path_advice(log, start) if advice == OF_THE_PROGRAM else None
    if advice == NO_DATA and _FAILED_DOWNLOAD.search(log.text):
        more_exact = Text(NO_PRICES)
    if not (more_exact or in_any_release):
        more_exact = _missing_package(log) or _doubt_about_versions(log, package)
    judgement = Judgement("unrelated", Text(headline), more_exact or _filled_in(advice, errors[-1]), errors)
    if judgement.suggests_project:
        return replace(judgement, headline=_OF_PACKAGES_BESIDE_FAULT if has_cause else _OF_PROGRAM_OR_PACKAGES)
    return judgement


def _other_errors(log: SearchedLog, hits: Sequence[Hit]) -> tuple[str, list[Match]]:
    """The advice for the first kind of error that the log holds, and the errors of that kind."""
    # A harmless message may end by quoting an error.
    ends_of_noise = {match.end for match in log.find(NOISE_PHRASES)}
    passed = max((hit.matches[-1].start for hit in hits if hit.was_survived and hit.rule.may_pass), default=-1)
    for advice, phrases in OTHER_ERRORS.items():
        if errors := [each for each in log.find(phrases) if each.end not in ends_of_noise and each.start > passed]:
            return advice, errors
    return "", []


def _path_advice(log: SearchedLog, error_start: int) -> Text | None:
    missing = missing_path(log.text, error_start)
    if missing is None:
        return None
    return missing.advice(on_linux=has_linux_frames(log.text, error_start) or facts_in(log).os == "linux")


def _filled_in(advice: str, error: Match) -> Text:
    return Text(advice, name=error.values["name"]) if "{name}" in advice else Text(advice)


def _may_be_provoked(log: SearchedLog, hits: Sequence[Hit]) -> bool:
    """Whether a fault in the log may be behind its last Python error."""
    suspects = {hit.finding.code for hit in hits if hit.rule.provokes_errors}
    errors = log.find(PYTHON_ERRORS)
    if errors and any(map(errors[-1].overlaps, log.find(WITH_ANY_CARD))):
        suspects.discard("no-gpu-visible")
    return bool(suspects)


def _could_be_another_releases(log: SearchedLog, error: Match) -> bool:
    """Whether another release would raise this error too, so that only a traceback can show whose fault it is."""
    return any(map(error.overlaps, log.find(OF_CHANGED_INTERFACE)))


def _doubt_about_versions(log: SearchedLog, failing_package: str | None) -> Text | None:
    """The advice for an error that a program's bug and another version of a package raise alike."""
    if failing_package in (None, PROGRAM, *TENSORFLOW) and not log.find(OF_CHANGED_PACKAGE):
        return None
    return PACKAGE_MAY_HAVE_CHANGED


def _missing_package(log: SearchedLog) -> Text | None:
    """The advice for a missing module. Only the table names a package: a guessed name could install anyone's code."""
    if missing := _missing_modules(log):
        package = package_with(missing[-1].values["name"])
    elif log.find([MISSING_PROGRAM]):
        package = package_with("".join(_NAME_OF_PROGRAM.findall(log.text)[-1:]))
    else:
        return None
    if package is None:
        return UNKNOWN_MODULE
    words = N_(
        "The package {name} is missing. To install a version that fits your TensorFlow, run: {command}\n"
        "For someone else's project, get all that it needs at once. Run this in its folder: {whole}"
    )
    return Text(words, name=package, command=f"tf-gpu-wizard add --python python {package}", whole=_WHOLE_PROJECT)


def _missing_modules(log: SearchedLog) -> list[Match]:
    """Leave out a module that only a notice names, above the traceback: the program did without it."""
    traceback = log.last_start(TRACEBACK)
    missing = log.find([MISSING_MODULE])
    return [each for each in missing if each.start > traceback or log.squeezed.endswith(b"error:", 0, each.start)]


def _unexplained_errors(log: SearchedLog) -> list[Match]:
    """The plainest evidence that something failed."""
    noise = log.find(NOISE_PHRASES)

    def is_harmless(line: Match) -> bool:
        return any(0 < message.start - line.start < _LONGEST_PREFIX for message in noise)

    logged_errors = [line for line in log.find(LOGGED_ERROR) if not is_harmless(line)]
    return log.find(UNEXPLAINED_FAILURES) or log.find(TRACEBACK) or logged_errors


def _without_errors(log: SearchedLog) -> Judgement:
    if log.find(GPU_IN_USE):
        return Judgement("fine", Text(N_("Nothing is wrong: TensorFlow found the graphics card.")))
    if log.find(DRIVER_ANSWERS):
        return Judgement("fine", Text(N_("Nothing is wrong: the driver sees the graphics card.")), _RUN_THE_LIVE_TEST)
    if log.find(NOISE_PHRASES) or log.find(LOGGED_NOTE):
        return Judgement("fine", Text(N_("Nothing is wrong: these messages are harmless.")), _RUN_THE_LIVE_TEST)
    return Judgement(
        "unknown",
        Text(N_("The wizard finds no error that it knows in this text.")),
        _GIVE_IT_ALL,
    )
