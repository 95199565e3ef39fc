"""Every rule, applied to one snapshot."""

from collections.abc import Iterator

from wizard.catalog.builds import Build, installed_build
from wizard.diagnose.card_findings import card_findings
from wizard.diagnose.cards import card_problem, main_card
from wizard.diagnose.causes import hardware, system
from wizard.diagnose.causes.computing import Installation, computing_findings
from wizard.diagnose.choice import Choice, choose_for_project, choose_release
from wizard.diagnose.condition import with_condition
from wizard.diagnose.driver import driver_findings, has_no_card, visibility_findings
from wizard.diagnose.environment import environment_findings, failure_reason, system_findings
from wizard.diagnose.findings import Finding, root_cause_first
from wizard.diagnose.library_rules import cuda_finding, cudnn_finding, load_findings
from wizard.diagnose.library_state import Loading
from wizard.diagnose.overwritten import overwritten_findings
from wizard.diagnose.plugins import plugin_findings
from wizard.diagnose.surroundings import surroundings_findings
from wizard.i18n import N_, Text
from wizard.snapshot import IN_CLOUD, TOO_MANY, ProbeFailure, Snapshot
from wizard.versions import parse

_PROBE_SUBJECTS = {
    "system": N_("the operating system and processor"),
    "cards": N_("which graphics cards are fitted"),
    "driver": N_("the NVIDIA driver"),
    "libraries": N_("which copies of CUDA and cuDNN are on the disk"),
    "environments": N_("which Pythons are installed"),
    "loads": N_("which libraries would load"),
    "wsl": "WSL",
    "project": N_("the project in this folder"),
}


def diagnose(snapshot: Snapshot) -> list[Finding]:
    """Everything that is wrong with this PC and its chosen Python, root cause first."""
    choice = _recommended(snapshot)
    no_card = has_no_card(snapshot)
    findings = [hardware.NO_CARD()] if no_card else list(_gpu_findings(snapshot, choice))
    findings += environment_findings(snapshot, (_for_project(snapshot) or choice).build, wants_gpu=not no_card)
    findings += system_findings(snapshot, choice.build)
    findings += plugin_findings(snapshot)
    findings += surroundings_findings(snapshot)
    findings += (_could_not_check(snapshot, failure) for failure in snapshot.failures)
    return root_cause_first(with_condition(findings, snapshot.environment))


def current_build(snapshot: Snapshot) -> Build | None:
    """What the chosen Python's TensorFlow asks for; None where there is none, or it cannot use a card."""
    tensorflow = snapshot.environment.tensorflow if snapshot.environment else None
    return installed_build(snapshot.os, tensorflow) if tensorflow and tensorflow.folder else None


def suitable_build(snapshot: Snapshot) -> Build:
    """The build to recommend. With a card that none supports, it is the one to run on the processor."""
    return _recommended(snapshot).build


def _recommended(snapshot: Snapshot) -> Choice:
    """The best release for this PC; or, where a private environment has lost its own, the one that set-up restores."""
    environment = snapshot.environment
    if environment and environment.kind == "private" and not (environment.tensorflow and environment.tensorflow.folder):
        return choose_release(snapshot, existing=environment)
    for_project = _for_project(snapshot)
    return for_project if for_project and for_project.gpu else choose_release(snapshot)


def _for_project(snapshot: Snapshot) -> Choice | None:
    """The release that the project calls for, where the chosen Python has no TensorFlow yet."""
    environment = snapshot.environment
    if snapshot.project is None or not snapshot.project.versions or (environment and environment.tensorflow):
        return None
    releases = [parse(version)[:2] for version in snapshot.project.versions]
    return choose_for_project(snapshot, releases, snapshot.project.newest_then)


def _gpu_findings(snapshot: Snapshot, choice: Choice) -> Iterator[Finding]:
    """Judge the card, driver and libraries against the installed GPU build, or else against the recommended one."""
    installed = current_build(snapshot)
    judged = installed or choice.build
    environment = snapshot.environment
    has_tensorflow = environment is not None and environment.tensorflow is not None
    about_card = _main_card_findings(snapshot, installed if has_tensorflow else judged, choice)
    yield from about_card
    if any(each.cause is hardware.CARD_TOO_OLD_FOR_ALL for each in about_card):
        return
    yield from _other_card_findings(snapshot, judged)
    loading = Loading(snapshot, environment, judged)
    yield from driver_findings(snapshot, installed, loading.cuda_version or judged.cuda)
    yield from visibility_findings(snapshot)
    if installed:
        yield from load_findings(loading)
        yield from overwritten_findings(loading)
        yield from computing_findings(Installation(snapshot, installed, parse(loading.cudnn.version), choice.build))
    elif not has_tensorflow and not judged.pip_cuda and loading.known:
        yield from filter(None, (cuda_finding(loading), cudnn_finding(loading)))


def _main_card_findings(snapshot: Snapshot, build: Build | None, choice: Choice) -> list[Finding]:
    card = main_card(snapshot)
    if card is None:
        return []
    capability = parse(card.capability)
    capabilities = [capability] if capability else []
    return list(card_findings(snapshot.os, card.name, capabilities, build, choice.build if choice.gpu else None))


def _other_card_findings(snapshot: Snapshot, build: Build) -> Iterator[Finding]:
    main = main_card(snapshot)
    for card in snapshot.cards:
        if card is not main and card_problem(build, parse(card.capability)) is hardware.CARD_TOO_OLD:
            yield hardware.SECOND_CARD_TOO_OLD(card=card.name)


def _could_not_check(snapshot: Snapshot, failure: ProbeFailure) -> Finding:
    """Report a probe that failed: as a warning, or as a note where the chosen Python does not depend on it."""
    evidence = filter(None, (failure.subject, failure_reason(failure)))
    finding = system.COULD_NOT_CHECK(*evidence, what=Text(_PROBE_SUBJECTS[failure.probe]))
    is_about_python = failure.probe in ("environments", "loads")
    was_cut_short = failure.reason in (TOO_MANY, IN_CLOUD)
    may_hide_tensorflow = was_cut_short and not any(each.tensorflow for each in snapshot.environments)
    is_about_another = is_about_python and failure.subject not in (None, snapshot.selected) and not may_hide_tensorflow
    is_about_wsl = failure.probe == "wsl" and snapshot.os == "windows"
    if (is_about_another and snapshot.environment) or is_about_wsl:
        return finding.softened("info")
    return finding
