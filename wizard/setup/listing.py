"""Every environment on a machine, with its TensorFlow and its verdict. It only reads files, and starts nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from wizard.diagnose.causes.sharing import SHARED_FILE_ALTERED
from wizard.diagnose.driver import has_no_card
from wizard.diagnose.findings import Finding, has_error, root_cause_first
from wizard.diagnose.origin import is_in_tf1_mode, made_from
from wizard.diagnose.rules import diagnose
from wizard.errors import SetupError
from wizard.host.base import Host
from wizard.i18n import N_, Text
from wizard.plan.folders import folder_name, python_in, same_path
from wizard.plan.job import Shortcut
from wizard.plan.shortcuts import shortcuts_for
from wizard.quoting import command_line
from wizard.setup.undo import Change, changes_made
from wizard.snapshot import Environment, Snapshot

Verdict = Literal["ready", "warning", "error", "cpu", "no-tensorflow", "unchecked"]
VERDICT_WORDS: dict[Verdict, str] = {
    "ready": N_("Fits the card"),
    "warning": N_("Warning"),
    "error": N_("Problem"),
    "cpu": N_("Runs on the processor"),
    "no-tensorflow": N_("No TensorFlow"),
    "unchecked": N_("In WSL2, not checked yet"),
}
_MOST_FILES_NAMED = 5
_ABOUT_THE_CARD = ("card", "driver", "cuda", "cudnn")


@dataclass(frozen=True)
class Listed:
    """One environment of the list."""

    prefix: str
    python: str
    verdict: Verdict
    distribution: str | None = None
    environment: Environment | None = None
    """None where it is in a distribution that has not been started."""
    findings: tuple[Finding, ...] = ()
    shortcuts: tuple[Shortcut, ...] = ()
    """What opens one of the wizard's own: its terminal, and JupyterLab if it has that."""

    @property
    def name(self) -> str:
        return folder_name(self.prefix)

    @property
    def is_wizards(self) -> bool:
        return self.environment is None or self.environment.kind == "private"

    @property
    def tensorflow(self) -> str | None:
        installed = self.environment.tensorflow if self.environment else None
        return installed.version if installed else None

    @property
    def is_in_tf1_mode(self) -> bool:
        return is_in_tf1_mode(self.environment)

    @property
    def python_version(self) -> str | None:
        return self.environment.version if self.environment else None

    @property
    def moved_from(self) -> str | None:
        """Where it was, if it has been moved or copied and not yet mended."""
        return self.environment.condition.moved_from if self.environment else None

    @property
    def summary(self) -> Text:
        """The verdict in one sentence: what is wrong, if anything is."""
        if self.verdict in ("error", "warning"):
            return self.findings[0].title
        return Text(VERDICT_WORDS[self.verdict])

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "python": self.python,
            "prefix": self.prefix,
            "distribution": self.distribution,
            "kind": self.environment.kind if self.environment else "private",
            "python_version": self.python_version,
            "tensorflow": self.tensorflow,
            "tf1_mode": self.is_in_tf1_mode,
            "verdict": self.verdict,
            "summary": str(self.summary),
            "findings": [finding.to_json() for finding in self.findings],
        }


def list_environments(host: Host, snapshot: Snapshot) -> list[Listed]:
    """List the environments of the host that was scanned: the wizard's first, then the others that have TensorFlow."""
    found = [_judged(host, replace(snapshot, selected=each.python), each) for each in snapshot.environments]
    if snapshot.wsl:
        present = [each.name for each in snapshot.wsl.distributions]
        inside = (each for each in _removable(host) if each.distribution in present)
        found += (Listed(each.place, python_in("wsl", each.place), "unchecked", each.distribution) for each in inside)
    return sorted(found, key=lambda each: (not each.is_wizards, each.tensorflow is None))


def size_on_disk(host: Host, prefix: str) -> int:
    """Count an environment's bytes, with those that it shares. It asks the disk about every file."""
    return host.changes.folder_size(prefix).total


def removal_of(local: Host, listed: Listed) -> Change | None:
    """Give the change whose undoing removes this environment; None if nothing has a record of making it."""
    os = "wsl" if listed.distribution else local.os
    on_its_machine = (each for each in _removable(local) if each.distribution == listed.distribution)
    known = next((each for each in on_its_machine if same_path(os, each.place, listed.prefix)), None)
    if known is None and listed.is_wizards and listed.environment and listed.environment.condition.has_records:
        return Change(listed.prefix, listed.distribution, "private")  # it was moved, copied or restored
    return known


def _removable(local: Host) -> list[Change]:
    try:
        return [each for each in changes_made(local) if each.purpose == "private"]
    except SetupError:  # a journal that cannot be read must not hide the environments
        return []


def _judged(host: Host, snapshot: Snapshot, environment: Environment) -> Listed:
    """Judge the snapshot's chosen Python, as Check does."""
    is_private = environment.kind == "private"
    findings = diagnose(snapshot)
    if is_private:
        findings = root_cause_first([*findings, *_altered(host, snapshot, environment)])
    origin = made_from(snapshot.os, environment)
    is_for_processor = has_no_card(snapshot) or (origin is not None and not origin.gpu)
    if is_for_processor:
        findings = [each for each in findings if not _is_about_the_card(each)]
    has_jupyter = "jupyterlab" in environment.all_packages
    return Listed(
        prefix=environment.prefix,
        python=environment.python,
        verdict=_verdict(environment, findings, is_for_processor),
        distribution=snapshot.distribution,
        environment=environment,
        findings=tuple(findings),
        shortcuts=shortcuts_for(snapshot, environment.prefix, has_jupyter) if is_private else (),
    )


def _is_about_the_card(finding: Finding) -> bool:
    return finding.layer in _ABOUT_THE_CARD or finding.has_code("tf-cpu-only")


def _verdict(environment: Environment, findings: Sequence[Finding], is_for_processor: bool) -> Verdict:
    if environment.tensorflow is None:
        return "no-tensorflow"
    if has_error(findings):
        return "error"
    if any(each.severity == "warning" for each in findings):
        return "warning"
    return "cpu" if is_for_processor else "ready"


def _altered(host: Host, snapshot: Snapshot, environment: Environment) -> list[Finding]:
    """Report the large files that were written to. An edit in one environment reaches all that share the file."""
    if not environment.site_packages:
        return []
    by_package = host.changes.altered_files(environment.prefix, environment.site_packages[-1])
    paths = sorted(path for paths in by_package.values() for path in paths)
    if not paths:
        return []
    where = ("--distribution", snapshot.distribution) if snapshot.distribution else ()
    typed_in = "windows" if snapshot.distribution else snapshot.os
    command = command_line(typed_in, "tf-gpu-wizard", "setup", *where, "--dir", environment.prefix)
    finding = SHARED_FILE_ALTERED(*paths[:_MOST_FILES_NAMED], folder=environment.prefix)
    return [replace(finding, advice=replace(finding.advice, commands=(command,), wizard_command=command))]
