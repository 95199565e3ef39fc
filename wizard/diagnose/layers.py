"""The stack from card to TensorFlow: for each layer, what was found, what is needed and how it stands.

The window, the terminal and the support report all draw these rows, each in its own way.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from wizard.catalog.builds import Build, nearest_build
from wizard.catalog.cuda import find_toolkit
from wizard.diagnose.cards import main_card
from wizard.diagnose.driver import has_no_card
from wizard.diagnose.findings import Finding, Layer
from wizard.diagnose.library_rules import cuda_finding, cudnn_finding
from wizard.diagnose.library_state import Loading
from wizard.diagnose.rules import current_build, suitable_build
from wizard.i18n import N_, Text, Words
from wizard.snapshot import Environment, LibraryKind, Snapshot
from wizard.versions import parse, show

Status = Literal["ok", "warning", "error", "unknown", "unused"]
STATUS_WORDS: dict[Status, str] = {
    "ok": N_("OK"),
    "warning": N_("Warning"),
    "error": N_("Problem"),
    "unknown": N_("Not known"),
    "unused": N_("Not needed"),
}
LAYER_NAMES: dict[Layer, str] = {
    "card": N_("Card"),
    "driver": N_("Driver"),
    "cuda": N_("CUDA"),
    "cudnn": N_("cuDNN"),
    "python": N_("Python"),
    "tensorflow": N_("TensorFlow"),
}
_NONE = Text(N_("none"))


@dataclass(frozen=True)
class LayerState:
    """One row of the stack."""

    layer: Layer
    found: Words
    needed: Words
    status: Status


def stack_layers(snapshot: Snapshot, findings: Sequence[Finding]) -> list[LayerState]:
    """The six rows. Where the chosen Python has no GPU build, "needed" is what the recommended one needs."""
    installed = current_build(snapshot)
    build = installed or suitable_build(snapshot)
    loading = Loading(snapshot, snapshot.environment, build)
    tensorflow = snapshot.environment.tensorflow if snapshot.environment else None
    release = build
    if installed is None and tensorflow and has_no_card(snapshot):  # then no other release is called for
        release = nearest_build(parse(tensorflow.version))
    rows = (
        _card(snapshot, build),
        _driver(snapshot, build),
        _library(loading, "cuda", is_installed=installed is not None),
        _library(loading, "cudnn", is_installed=installed is not None),
        _python(snapshot, release, is_installed=installed is not None),
        _tensorflow(snapshot, release),
    )
    return [_judged(row, findings) for row in rows]


def headline(findings: Sequence[Finding], environment: Environment | None = None) -> Text:
    """The verdict of a check in one sentence: the root cause, or in which environment everything fits."""
    if findings and findings[0].severity != "info":
        return findings[0].title
    if environment is None:
        return Text(N_("Everything fits together. The live test will prove it."))
    return Text(N_("Everything fits together in {name}. The live test will prove it."), name=short_name(environment))


def short_name(environment: Environment) -> str:
    """What to call an environment: its folder's name, with the project's before it where that alone says nothing."""
    if environment.kind not in ("venv", "conda", "private"):
        return f"Python {environment.version or ''}".strip()
    folders = environment.prefix.replace("\\", "/").rstrip("/").split("/")
    if ".pixi" in folders:
        folders = folders[: folders.index(".pixi") + 1]
    is_usual = folders[-1].lstrip(".") in ("venv", "env", "conda", "pixi")
    return "/".join(folders[-2:]) if is_usual else folders[-1]


def _judged(row: LayerState, findings: Sequence[Finding]) -> LayerState:
    """Finish a row: a finding in its layer outranks its own status, and nothing found is never "ok"."""
    severities = {finding.severity for finding in findings if finding.layer == row.layer}
    status = row.status
    if "error" in severities:
        status = "error"
    elif "warning" in severities:
        status = "warning"
    elif status == "ok" and not row.found:
        status = "unknown"
    nothing = "?" if status == "unknown" else _NONE
    return replace(row, found=row.found or nothing, status=status)


def _card(snapshot: Snapshot, build: Build) -> LayerState:
    card = main_card(snapshot)
    name = card.name.removeprefix("NVIDIA ").removeprefix("GeForce ") if card else ""
    needed: Words = Text(N_("capability {floor}+"), floor=show(build.min_cc)) if build.min_cc else "NVIDIA"
    return LayerState("card", name, needed, "ok" if card and card.capability else "unknown")


def _driver(snapshot: Snapshot, build: Build) -> LayerState:
    toolkit = find_toolkit(snapshot.os, build.cuda)
    status: Status = "ok"
    if has_no_card(snapshot):
        status = "unused"
    elif snapshot.driver.state == "unknown":
        status = "unknown"
    return LayerState("driver", snapshot.driver.version or "", f"{toolkit.driver_floor}+" if toolkit else "?", status)


def _library(loading: Loading, kind: LibraryKind, is_installed: bool) -> LayerState:
    """The row of CUDA or cuDNN. It shows the version that would load, or else those that lie on the disk."""
    build = loading.build
    if kind == "cuda":
        loaded = show(loading.cuda_version)
        needed = show(build.cuda)
        problem = cuda_finding(loading)
    else:
        loaded = loading.cudnn.version or ""
        needed = build.cudnn_range
        problem = cudnn_finding(loading)
    on_disk = dict.fromkeys(show(parse(each.version)[:2]) for each in loading.copies(kind) if each.version)
    row = LayerState(kind, loaded or ", ".join(on_disk), needed, "ok")
    if has_no_card(loading.snapshot):
        return replace(row, status="unused")
    if build.pip_cuda and not is_installed:
        return replace(row, needed=Text(N_("comes with TensorFlow")), status="unused")
    if not loading.known:
        return replace(row, status="unknown")
    if problem:
        return replace(row, status="error" if problem.severity == "error" else "warning")
    if kind == "cudnn" and len(parse(loaded)) < 2:  # its minor version matters too
        return replace(row, status="unknown")
    return row


def _python(snapshot: Snapshot, build: Build, is_installed: bool) -> LayerState:
    version = snapshot.environment.version if snapshot.environment else None
    build_is_to_come = not is_installed and not has_no_card(snapshot)
    must_change = build_is_to_come and not build.supports_python(parse(version))
    return LayerState("python", version or "", build.python_range, "warning" if must_change else "ok")


def _tensorflow(snapshot: Snapshot, build: Build) -> LayerState:
    environment = snapshot.environment
    if environment is None:
        return LayerState("tensorflow", "", build.name, "error")
    return LayerState("tensorflow", environment.tensorflow.version if environment.tensorflow else "", build.name, "ok")
