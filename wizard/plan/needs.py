"""The answer to what a project or version needs on a PC: the best way, the others, and the findings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from wizard.diagnose import cures
from wizard.diagnose.card_findings import card_findings
from wizard.diagnose.cards import card_problem, main_capability, main_card, needs_jit, runs_on
from wizard.diagnose.causes import hardware
from wizard.diagnose.choice import is_better_in_wsl
from wizard.diagnose.driver import driver_version_findings, has_no_card, missing_driver
from wizard.diagnose.findings import Finding, root_cause_first
from wizard.i18n import N_, Text
from wizard.plan import needs_findings as causes
from wizard.plan.own_commands import wizard_command
from wizard.plan.ways import Way, best_ways, other_ways, tf1_mode_way
from wizard.plan.windows_ties import ties_to_windows, wsl_findings
from wizard.project.model import Needs
from wizard.project.wording import evidence_words
from wizard.quoting import own_command
from wizard.snapshot import Snapshot
from wizard.versions import show

_FIRST_CUDA_FOR_RTX_30 = (11, 0)
_NEWEST_CARD_FOR_CUDA_9 = (7, 0)


@dataclass(frozen=True)
class Answer:
    """The plan for some needs on one PC."""

    plan: Way | None
    """None where no allowed version can be had."""
    alternatives: tuple[Way, ...]
    findings: tuple[Finding, ...]


def plan_needs(snapshot: Snapshot, needs: Needs) -> Answer:
    """Plan within the allowed versions: on the card where that is surer, natively or in WSL2; else on the processor."""
    ways = best_ways(snapshot, needs)
    plan = _best_of(ways, snapshot, needs)
    findings = list(causes.project_findings(needs))
    alternatives = tuple(_with_ties(each, snapshot, needs) for each in other_ways(snapshot, needs, plan, ways))
    if plan is None:
        findings.append(_no_such_version(needs, alternatives))
    else:
        offer = _offer_among(alternatives, snapshot, needs)
        findings += (_with_second_fix(each, offer) for each in _pc_findings(snapshot, plan, needs.path))
        if _leaves_windows(plan, snapshot):
            findings += wsl_findings(needs)
        if plan.choice.is_for_age:
            findings.append(causes.OF_ITS_TIME(day=needs.last_changed, tensorflow=show(plan.release)))
    return Answer(plan, alternatives, tuple(root_cause_first(findings)))


def _best_of(ways: Sequence[Way], snapshot: Snapshot, needs: Needs) -> Way | None:
    """Choose between the way on the PC itself, which comes first, and that in WSL2."""
    if not ways:
        return None
    first, last = ways[0], ways[-1]
    return last if is_better_in_wsl(snapshot, first.choice, last.choice, needs.needs_windows) else first


def tf1_mode_offer(snapshot: Snapshot, needs: Needs) -> Text | None:
    """Give the sentence with the mode's command, where there is a way by it."""
    return _mode_offer(snapshot, needs) if tf1_mode_way(snapshot, needs) else None


def card_offer(snapshot: Snapshot, needs: Needs) -> Text | None:
    """Give the sentence with the command that brings a project from the processor to the card, if its code can stay."""
    return _offer_among(plan_needs(snapshot, needs).alternatives, snapshot, needs)


def _leaves_windows(way: Way, snapshot: Snapshot) -> bool:
    return way.where == "wsl" and snapshot.os == "windows"


def _with_ties(way: Way, snapshot: Snapshot, needs: Needs) -> Way:
    """Give a way from Windows to WSL2 with the lines that would stop working there."""
    return replace(way, breaks=(*way.breaks, *ties_to_windows(needs))) if _leaves_windows(way, snapshot) else way


def _offer_among(alternatives: Sequence[Way], snapshot: Snapshot, needs: Needs) -> Text | None:
    if any(way.tf1_mode for way in alternatives):
        return _mode_offer(snapshot, needs)
    way = next((way for way in alternatives if way.leaves_only_pins), None)
    if way is None:
        return None
    words = N_(
        "TensorFlow {tensorflow} can use the card, and the wizard sees nothing in the code against it. "
        "To leave the project's own version for it: {command}"
    )
    command = wizard_command(snapshot, "setup", "--tensorflow", show(way.release), "--project", needs.path)
    return Text(words, tensorflow=show(way.release), command=command)


def _mode_offer(snapshot: Snapshot, needs: Needs) -> Text:
    command = wizard_command(snapshot, "setup", "--project", needs.path, "--tf1-mode")
    return Text(N_("TensorFlow 1 mode can run this project on the card: {command}"), command=command)


def _with_second_fix(finding: Finding, offer: Text | None) -> Finding:
    """Give a finding that the card is too new with the offer as its second fix. The first is the plan's own."""
    if offer is None or not finding.has_code("gpu-too-new"):
        return finding
    others = () if finding.cause is causes.WRONG_NUMBERS else finding.fixes[1:]  # it would say to adapt the code
    return replace(finding, fixes=(*finding.fixes[:1], offer, *others))


def _no_such_version(needs: Needs, alternatives: Sequence[Way]) -> Finding:
    evidence = map(evidence_words, needs.evidence[:1])
    nearest = next((way for way in alternatives if way.where == "native"), None)
    if nearest is None:
        return causes.NO_SUCH_VERSION(*evidence)
    return causes.NEAREST_VERSION(*evidence, tensorflow=show(nearest.release), project=needs.path)


def _pc_findings(snapshot: Snapshot, plan: Way, project: str) -> Iterator[Finding]:
    """Say why the plan does not use the card, or what stands in its way."""
    build = plan.choice.build
    if not runs_on(build, (), snapshot.system):
        yield causes.CANNOT_START(tensorflow=build.name)
    if has_no_card(snapshot):
        yield hardware.NO_CARD()
        return
    yield from _card_findings(snapshot, plan, project)
    if not plan.gpu:
        return
    if _leaves_windows(plan, snapshot):
        wish = ("--project", project) if project else ()
        command = own_command(snapshot.os, None, "setup", "--wsl", "--tensorflow", build.name, *wish)
        yield causes.NEEDS_WSL(tensorflow=build.name, command=command)
    if snapshot.driver.state == "missing":
        yield missing_driver(snapshot.os)
    elif snapshot.driver.version:
        yield from driver_version_findings(build.os, snapshot.driver.version, build.cuda)


def _card_findings(snapshot: Snapshot, plan: Way, project: str) -> list[Finding]:
    card = main_card(snapshot)
    name = card.name if card else ""
    capability = main_capability(snapshot)
    build = plan.choice.build
    values = {"card": name, "tensorflow": build.name, "version": plan.tensorflow, "project": project}
    if not capability:
        doubts = [hardware.CARD_UNKNOWN(card=name)] if name else []
        if plan.gpu and build.cuda < _FIRST_CUDA_FOR_RTX_30:
            doubts.append(causes.ONLY_OLDER_CARDS(**values))
        return doubts
    is_too_new = card_problem(build, capability) is hardware.CARD_TOO_NEW or needs_jit(build, capability)
    if not plan.gpu and is_too_new and build.cuda < _FIRST_CUDA_FOR_RTX_30:
        return [causes.WRONG_NUMBERS(**values, cuda=show(build.cuda))]
    found = [_before_setup(each) for each in card_findings(build.os, name, [capability], build)]
    if not plan.gpu and not any(each.severity == "error" for each in found):
        found.append(causes.PROCESSOR_ONLY(**values))
    if plan.gpu and build.cuda < (10, 0) and capability > _NEWEST_CARD_FOR_CUDA_9:
        found.append(causes.NEWER_THAN_CUDA_9(**values))
    return found


def _before_setup(finding: Finding) -> Finding:
    """The finding without its command for the live test, which would test a Python other than the planned one."""
    return replace(finding, cure=()) if finding.cure == (cures.wizard("verify"),) else finding
