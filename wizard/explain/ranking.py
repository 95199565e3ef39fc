"""Applies the rules to a log and weighs their hits: what stopped the program, and what only follows from it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from wizard.diagnose import codes
from wizard.diagnose.findings import SEVERITY_WORDS, Finding
from wizard.explain.facts import GPU_IN_USE, TRAINING_GOES_ON, Facts
from wizard.explain.failures import CRASHES, TRACEBACK
from wizard.explain.matcher import Match, SearchedLog
from wizard.explain.other_errors import PYTHON_ERRORS
from wizard.explain.rules import RULES
from wizard.explain.rules.rule import IMPORTING_ANY_PACKAGE, LogRule, RuleInput
from wizard.i18n import N_, Text

_GRAVEST_FIRST = list(SEVERITY_WORDS)


@dataclass(frozen=True)
class Hit:
    """A finding that one rule made, with the matches that it rests on."""

    rule: LogRule
    finding: Finding
    matches: tuple[Match, ...]
    is_consequence: bool = False
    """Another hit explains it."""
    was_survived: bool = False
    """The program went on after it."""

    @property
    def is_cause(self) -> bool:
        """Whether it is a fault in its own right: neither a consequence nor a mere note."""
        return not self.is_consequence and self.finding.severity != "info"


def ranked_hits(log: SearchedLog, facts: Facts) -> list[Hit]:
    """Every rule's hits in the log, the weightiest first."""
    hits = [hit for rule in RULES for hit in _hits_of(rule, log, facts)]
    disproved = {code for hit in hits for code in hit.rule.disproves}
    hits = [hit for hit in hits if hit.finding.code not in disproved]
    if not any(hit.finding.severity == "error" for hit in hits):
        hits = [_as_error_if_it_stopped(hit, log) for hit in hits]
    judged = [replace(hit, is_consequence=any(_explains(other, hit) for other in hits)) for hit in hits]
    return sorted(judged, key=_rank)


def _hits_of(rule: LogRule, log: SearchedLog, facts: Facts) -> Iterator[Hit]:
    """One hit for each different finding that the rule makes."""
    matches = _matches_that_count(rule, log)
    by_values = defaultdict(list)
    for match in matches:
        by_values[tuple(match.values.values())].append(match)
    by_finding: dict[Finding, list[Match]] = defaultdict(list)
    for alike in by_values.values():
        if finding := rule.read(RuleInput(alike[0].values, matches, facts, log.text, log.span(alike[0]))):
            by_finding[finding] += alike
    for finding, found in by_finding.items():
        if went_on := _what_went_on(rule, log):
            yield Hit(rule, finding.softened("warning", went_on), tuple(found), was_survived=True)
        else:
            yield Hit(rule, finding, tuple(found))


def _what_went_on(rule: LogRule, log: SearchedLog) -> Text | None:
    """The words for a message that the program got past; None where it may have stopped there."""
    if not (rule.survivable or rule.may_pass):
        return None
    message = log.last_start(rule.phrases)
    if rule.survivable and log.last_start(TRAINING_GOES_ON) > message:
        return Text(N_("Training went on after this message."))
    if rule.may_pass and _failed_outside_imports(log, message):
        return Text(N_("The program went on after this message."))
    return None


def _failed_outside_imports(log: SearchedLog, position: int) -> bool:
    """Whether the log ends with a traceback below this position, in which no package was being imported."""
    traceback = log.last_start(TRACEBACK)
    return max(position, log.last_start(IMPORTING_ANY_PACKAGE)) < traceback and log.last_start(PYTHON_ERRORS) > position


def _as_error_if_it_stopped(hit: Hit, log: SearchedLog) -> Hit:
    if hit.rule.may_stop and log.first_after(CRASHES, hit.matches[0].start):
        return replace(hit, finding=replace(hit.finding, severity="error"))
    return hit


def _matches_that_count(rule: LogRule, log: SearchedLog) -> list[Match]:
    matches = log.find(rule.phrases)
    if rule.finder:
        matches += rule.finder(log)
    if not matches or log.find(rule.unless):
        return []
    if rule.needs and not log.find(rule.needs):
        return []
    if rule.until_gpu_works and (working := log.find(GPU_IN_USE)):
        matches = [match for match in matches if match.start > working[-1].start]
    other_messages = log.find(rule.not_within)
    return [match for match in matches if not any(map(match.overlaps, other_messages))]


def _explains(cause: Hit, effect: Hit) -> bool:
    """Whether one hit is the reason for another."""
    code = cause.finding.code
    if cause.rule is effect.rule or cause.was_survived or code not in effect.rule.follows:
        return False
    # A warning explains trouble only in its own layer, except that every layer rests on the card.
    if cause.finding.severity != "error" and cause.finding.layer not in ("card", effect.finding.layer):
        return False
    if cause.rule.guess:
        # Of two guesses at one code, the one that gives way to that code is the vaguer.
        is_more_exact = code == effect.finding.code and code not in cause.rule.follows
        return is_more_exact or code in effect.rule.follows_guesses
    # A message printed in passing is not why Python refused to import something.
    is_refused_import = effect.rule.fatal and effect.finding.layer == "tensorflow"
    return cause.rule.fatal or not is_refused_import


def _rank(hit: Hit) -> tuple[bool, int, bool, int, bool]:
    """The sort key that puts the weightiest hit first."""
    return (
        hit.is_consequence,
        _GRAVEST_FIRST.index(hit.finding.severity),
        not hit.rule.fatal,
        codes.rank(hit.finding.code),
        hit.rule.guess,
    )
