"""Why a program failed, or found no card: from its output, together with a scan of this PC."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wizard.diagnose.causes import ambiguous, hardware, system
from wizard.diagnose.driver import hides_every_card
from wizard.diagnose.findings import Finding, has_error, root_cause_first
from wizard.diagnose.origin import is_projects_own
from wizard.diagnose.rules import diagnose
from wizard.diagnose.surroundings import WRONG_FOR_PROJECT
from wizard.explain import explain, findings_in_log
from wizard.explain.explanation import Explanation
from wizard.explain.inputs import NO_PRICES, OF_A_BAD_FILE, OF_THE_INPUT
from wizard.explain.other_errors import OF_THE_PROGRAM
from wizard.explain.text.cleaning import cleaned
from wizard.explain.verdict import PACKAGE_MAY_HAVE_CHANGED, UNKNOWN_MODULE
from wizard.explain.with_scan import causes_on_this_pc
from wizard.i18n import N_, Text
from wizard.project.model import Place, Unread
from wizard.project.wording import unread_words
from wizard.run.age import age_finding, with_earlier_release
from wizard.run.card_memory import with_card_known
from wizard.run.last_error import without_ignored_errors
from wizard.run.other_packages import other_versions, package_finding, with_all_that_is_lacking
from wizard.run.runner import Outcome
from wizard.run.uncompiled import uncompiled_finding
from wizard.run.verdict import is_crash
from wizard.snapshot import Card, Snapshot

_KILLED = (-9, 128 + 9)  # SIGKILL, as Python and as a shell report it
_ILLEGAL_INSTRUCTION = (-4, 0xC000001D)  # SIGILL, and Windows' own code
_NO_RAM = re.compile(r"^(?:[\w.]*\._Array)?MemoryError\b|std::bad_alloc|OOM when .* by allocator (?:mkl)?cpu", re.M)
_OWN_ERROR = N_("This error is not a set-up problem. Read the last lines of the program's output.")
_CODE_OR_PACKAGES = N_("This error comes from the program or its packages. Read the last lines of its output.")
_MODULE_LEFT_OUT = N_(
    "The missing module is neither in the project nor a package that the wizard knows. "
    "It may be a file that the author left out. Look for its name in the project's README."
)
_NO_CAUSE = N_("The wizard finds no set-up problem behind this. Read the last lines of the program's output.")
_HIDDEN = N_("The program ran with CUDA_VISIBLE_DEVICES={value}, which hides the card. Look for that in your code.")
_NO_SUCH_CARD = N_(
    "The program asked for card {value} (CUDA_VISIBLE_DEVICES), which this PC does not have. "
    "Cards count from 0, so change that to 0 in its code, its settings or its arguments."
)


@dataclass(frozen=True)
class Trouble:
    """The findings, the cause first, and a note for what no finding says."""

    findings: tuple[Finding, ...] = ()
    note: Text | None = None


def find_trouble(outcome: Outcome, snapshot: Snapshot) -> Trouble:
    """Explain a run. The snapshot is of this PC, with the program's Python selected."""
    output = without_ignored_errors(cleaned(outcome.output))
    scanned = [each for each in diagnose(snapshot) if _is_possible(each, outcome)]
    failure = _failure(outcome, output, snapshot, scanned) if outcome.failed else _survived(outcome, output)
    completed = (with_all_that_is_lacking(each, snapshot) for each in failure.findings)
    failure = replace(failure, findings=tuple(with_card_known(each, outcome.usage, snapshot) for each in completed))
    if not outcome.lacked_card:
        return failure
    no_card = _no_card(outcome, output, scanned, snapshot.cards)
    codes = {each.code for each in failure.findings}
    others = (each for each in no_card.findings if each.code not in codes)
    return Trouble((*failure.findings, *others), failure.note or no_card.note)


def _is_possible(finding: Finding, outcome: Outcome) -> bool:
    """Whether the finding is a fault that the run itself has not disproved."""
    if finding.severity == "info" or finding.record.only_doubt:
        return False
    if finding.record.disproved_by == "list":
        return not (outcome.usage.listed or outcome.verdict.used_card)
    return finding.record.disproved_by != "import" or not outcome.usage.imported


def _failure(outcome: Outcome, output: str, snapshot: Snapshot, scanned: Sequence[Finding]) -> Trouble:
    if outcome.exit_code in _KILLED:
        if outcome.out_of_ram:
            return Trouble((system.RAM_EXHAUSTED(),))
        return Trouble((ambiguous.KILLED().softened("warning"),))
    if outcome.better_folder:
        return Trouble(note=outcome.better_folder.words)
    explanation = explain(output)
    logged = [each for each in explanation.findings if each.severity != "info"]
    if explanation.verdict == "cause":
        further = _beyond_lack_of_card(logged[1:], scanned)
        if settled := causes_on_this_pc(explanation, snapshot, scanned):
            return Trouble((*settled, *further))
        # The scan knows the installed versions, so its fix is the more exact.
        by_code = {each.code: each for each in reversed(scanned) if each.severity == "error"}
        findings = tuple(by_code.get(each.code, each) for each in (*logged[:1], *further))
        if has_error(findings):
            deeper = _unfit_libraries(findings[0], scanned) or _unfit_for_project(findings[0], snapshot, scanned)
            return _past_dead_end((*deeper, *findings), snapshot)
    if outcome.missing_file:
        return Trouble(note=outcome.missing_file)
    if no_ram := _NO_RAM.search(output):
        return Trouble((system.RAM_EXHAUSTED(no_ram[0]),))
    if outcome.usage.sought and not outcome.usage.imported:
        blocking = [each for each in scanned if each.severity == "error" and each.record.disproved_by == "import"]
        if blocking:
            return Trouble(tuple(blocking))
        if outcome.exit_code in _ILLEGAL_INSTRUCTION and snapshot.system.avx is not True:
            return Trouble((system.NO_AVX(),))
    if explanation.advice and explanation.advice.template in (*OF_THE_INPUT, NO_PRICES):  # no other release would help
        return Trouble(note=explanation.advice)
    pointer = _note_on_pointer(explanation, snapshot)
    for find in (package_finding, uncompiled_finding, age_finding):
        if finding := find(output, snapshot):
            return Trouble((finding,), pointer)
    if explanation.suggests_project and (finding := other_versions(snapshot)):
        return Trouble((finding.softened("warning"),), pointer)
    if pointer:
        return Trouble(note=pointer)
    if explanation.verdict == "unrelated":
        return Trouble(note=_note_on_own_error(explanation, snapshot))
    # An abort on the card often prints nothing of use, and then the scan's errors are the best lead.
    crashed_on_card = is_crash(outcome.exit_code) and bool(outcome.usage.opened or outcome.usage.listed)
    errors = [each for each in scanned if each.severity == "error"] if crashed_on_card else []
    return Trouble((*errors, *_beyond_lack_of_card(logged, scanned)), None if errors else Text(_NO_CAUSE))


def _survived(outcome: Outcome, output: str) -> Trouble:
    """The set-up fault that a stopped program met on its way. What is said of the card is judged apart."""
    logged = explain(output).findings if outcome.survived_error else ()
    errors = (each for each in logged if each.severity == "error" and not _is_about_finding_card(each))
    return Trouble(tuple(errors)[:1])


def _is_about_finding_card(finding: Finding) -> bool:
    return finding.record.disproved_by == "list" or finding.record.not_found


def _unfit_libraries(logged: Finding, scanned: Sequence[Finding]) -> list[Finding]:
    """The scan's errors in the library that failed to compute. A setting would only get past one of their effects."""
    if logged.record.group != "computing":
        return []
    errors = (each for each in scanned if each.severity == "error")
    return [each for each in errors if each.record.group == "library" and each.layer == logged.layer]


def _unfit_for_project(logged: Finding, snapshot: Snapshot, scanned: Sequence[Finding]) -> list[Finding]:
    """The project's need of another TensorFlow, where this one would first have to be mended to no purpose."""
    is_broken = logged.record.group == "package" and logged.record.disproved_by == "import"
    if not is_broken or is_projects_own(snapshot.environment, snapshot.project):
        return []
    return [replace(each, severity="error") for each in scanned if each.cause is WRONG_FOR_PROJECT]


def _past_dead_end(findings: tuple[Finding, ...], snapshot: Snapshot) -> Trouble:
    """Where the fix would set up the environment that has just failed, offer the release of the code's time instead."""
    first, *others = findings
    if first.cure != WRONG_FOR_PROJECT.cure or not is_projects_own(snapshot.environment, snapshot.project):
        return Trouble(findings)
    return Trouble((with_earlier_release(first, snapshot), *others))


def _note_on_pointer(explanation: Explanation, snapshot: Snapshot) -> Text | None:
    """Name a large file that was never downloaded, where the error may come from reading one."""
    if not (snapshot.project and snapshot.project.lfs_pointer):
        return None
    if explanation.advice not in (*map(Text, OF_A_BAD_FILE), Text(OF_THE_PROGRAM), PACKAGE_MAY_HAVE_CHANGED):
        return None
    pointer = unread_words(Unread(Place(snapshot.project.lfs_pointer), "git-lfs"))
    return Text(N_("The program may have failed on a file that is not really there. {pointer}"), pointer=pointer)


def _note_on_own_error(explanation: Explanation, snapshot: Snapshot) -> Text:
    """Give the log's own advice where that is exact, as for missing arguments."""
    # Set-up also makes the project's own packages importable, such as those in src.
    if explanation.advice == UNKNOWN_MODULE:
        return Text(_MODULE_LEFT_OUT) if is_projects_own(snapshot.environment, snapshot.project) else UNKNOWN_MODULE
    if explanation.suggests_project:
        return Text(_CODE_OR_PACKAGES)
    if explanation.advice is None or explanation.advice == Text(OF_THE_PROGRAM):
        return Text(_OWN_ERROR)
    return explanation.advice


def _beyond_lack_of_card(logged: Sequence[Finding], scanned: Sequence[Finding]) -> list[Finding]:
    """Leave out what TensorFlow prints wherever no card can be used, such as that it found no CUDA."""
    symptoms = {code for each in scanned if each.record.rules_out_gpu for code in each.record.looks_like}
    if not symptoms:
        return list(logged)
    return [each for each in logged if each.code not in symptoms and each.record.group not in ("driver", "library")]


def _no_card(outcome: Outcome, output: str, scanned: Sequence[Finding], cards: Sequence[Card]) -> Trouble:
    """Why TensorFlow had no card. What the scan saw outranks what the output suggests."""
    errors = [each for each in scanned if each.severity == "error" and _can_keep_off_card(each)]
    if errors:
        return Trouble(tuple(errors))
    visible = outcome.usage.visible_devices
    if visible is not None and hides_every_card(visible, cards):
        words = _NO_SUCH_CARD if visible.strip()[:1].isdecimal() else _HIDDEN
        return Trouble(note=Text(words, value=visible or '""'))
    logged = [each for each in findings_in_log(output) if each.severity != "info"]
    if outcome.verdict.kind == "no-card" and not logged:
        return Trouble((hardware.GPU_NOT_LISTED(),))
    return Trouble(tuple(root_cause_first(logged)))


def _can_keep_off_card(finding: Finding) -> bool:
    """Whether a TensorFlow that has started may lack its card for this. Another Keras or release would not help."""
    record = finding.record
    return record.disproved_by != "import" and record.group != "package" and not finding.has_code("project-mismatch")
