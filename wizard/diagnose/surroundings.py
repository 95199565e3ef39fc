"""Where the user works: their project, their own files, and the kernels and editors that start Python for them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wizard.catalog.builds import newest_release
from wizard.catalog.tf1_mode import STANDS_FOR
from wizard.diagnose import cures
from wizard.diagnose.driver import hides_every_card
from wizard.diagnose.findings import Cause, Finding
from wizard.diagnose.origin import is_in_tf1_mode, is_projects_own
from wizard.i18n import N_, Text
from wizard.snapshot import EditorSetting, Environment, Project, ProjectLimit, Snapshot
from wizard.versions import parse, show

_MOST_LIMITS_NAMED = 3
_REGISTER_KERNEL = N_("Register the kernel again from {python}, then restart Jupyter.")
_REGISTER = (
    cures.install("ipykernel"),
    cures.command("{python}", "-m", "ipykernel", "install", "--user", "--name", "{kernel}"),
)

WRONG_FOR_PROJECT = Cause(
    "project-mismatch",
    "error",
    N_("This project needs TensorFlow {needed}, and this Python has {found}."),
    N_("Let the wizard set up an environment for this project. Your other environments stay as they are."),
    cure=(cures.wizard("project"),),
)
PROJECT_LACKS_PACKAGES = Cause(
    "package-missing",
    "warning",
    N_("This project imports packages that this Python lacks: {list}"),
    N_("Let the wizard add them, in versions that fit your TensorFlow."),
    *WRONG_FOR_PROJECT.fixes,
)
PROJECT_LACKS_PINNED_PACKAGES = Cause(
    "package-missing", "warning", PROJECT_LACKS_PACKAGES.title, *WRONG_FOR_PROJECT.fixes, cure=WRONG_FOR_PROJECT.cure
)
PROJECT_FOR_PYTHON_2 = Cause(
    "project-mismatch",
    "warning",
    N_("{file} was written for Python 2, and this Python cannot run it as it is."),
    *WRONG_FOR_PROJECT.fixes,
    cure=WRONG_FOR_PROJECT.cure,
)
FILE_HIDES_PACKAGE = Cause(
    "module-shadowed",
    "error",
    N_("Python would import your own {name} in place of the package {module}."),
    N_("Rename {path}, and change your own imports of it."),
    cure=(cures.rename("{path}", "my_{name}"),),
)
KERNEL_ELSEWHERE = Cause(
    "other-python",
    "warning",
    N_("The Jupyter kernel {kernel} starts another Python, so its notebooks do not use this one."),
    _REGISTER_KERNEL,
    cure=_REGISTER,
)
EDITOR_ELSEWHERE = Cause(
    "other-python",
    "warning",
    N_("VS Code is set to start another Python in this folder."),
    N_("In VS Code, run Python: Select Interpreter and choose {python}"),
)
KERNEL_HIDES_CARD = Cause(
    "gpu-hidden",
    "warning",
    N_("The Jupyter kernel {kernel} hides the graphics card from its notebooks."),
    _REGISTER_KERNEL,
    cure=_REGISTER,
)
EDITOR_HIDES_CARD = Cause(
    "gpu-hidden",
    "warning",
    N_("A setting in this folder hides the graphics card from programs that your editor starts."),
    N_("Delete the line with CUDA_VISIBLE_DEVICES from {path}"),
)


def surroundings_findings(snapshot: Snapshot) -> Iterator[Finding]:
    """What is wrong between the chosen Python and the place where the user works."""
    environment = snapshot.environment
    if environment is None:
        return
    for path in snapshot.shadows:
        name = re.split(r"[\\/]", path)[-1]
        yield FILE_HIDES_PACKAGE(path=path, name=name, module=name.removesuffix(".py"))
    if (project := snapshot.project) and environment.tensorflow:
        # Each of these has a cure that covers the later ones.
        finding = _wrong_release(project, environment) or _wrong_python(project, environment)
        yield from filter(None, [finding or lacking_packages(project)])
    for setting in snapshot.editor_settings:
        yield from _setting_findings(snapshot, environment, setting)


def unmet_limits(project: Project, version: str) -> list[ProjectLimit]:
    """The project's lines that rule out this version of TensorFlow."""
    release = min(parse(version)[:2], newest_release())  # the limits cannot name a later one
    return [limit for limit in project.limits if show(release) not in limit.releases]


def _wrong_release(project: Project, environment: Environment) -> Finding | None:
    assert environment.tensorflow
    if is_in_tf1_mode(environment) and any(parse(each) < (2,) for each in project.versions):
        return None
    version = show(STANDS_FOR) if is_in_tf1_mode(environment) else environment.tensorflow.version
    unmet = unmet_limits(project, version)
    if not unmet or not project.versions:
        return None
    was_asked_for = environment.marker is not None and environment.marker.spec.tensorflow is not None
    if was_asked_for and is_projects_own(environment, project) and not any(limit.is_used for limit in unmet):
        return None  # the fix would take back what the user has chosen for this very project
    evidence = map(_limit_words, unmet[:_MOST_LIMITS_NAMED])
    finding = WRONG_FOR_PROJECT(project.folder, *evidence, needed=_allowed(project, version), found=version)
    # Code often runs on another release than the one that its author pinned, but not on one that lacks what it uses.
    breaks = (
        any(limit.is_used and not _is_older_model(limit, version) for limit in unmet)
        or parse(project.versions[0])[0] != min(parse(version), newest_release())[0]
    )
    return finding if breaks else finding.softened("warning")


def _is_older_model(limit: ProjectLimit, version: str) -> bool:
    """Whether this is a model that an earlier Keras saved. A later one loads some of those, and tf-keras the rest."""
    return limit.is_model and all(parse(release) < parse(version)[:2] for release in limit.releases)


def _allowed(project: Project, installed: str) -> str:
    """Name the range, since its newest release may not suit this PC, unless the installed one lies in a gap of it."""
    oldest, newest = parse(project.versions[-1])[:2], parse(project.versions[0])[:2]
    if oldest == newest or oldest <= parse(installed)[:2] <= newest:
        return project.versions[0]
    return f"{show(oldest)}\N{EN DASH}{show(newest)}"


def _wrong_python(project: Project, environment: Environment) -> Finding | None:
    """The environment that the wizard makes for a project translates its code."""
    is_wrong = project.python_2 and not is_projects_own(environment, project) and parse(environment.version) >= (3,)
    return PROJECT_FOR_PYTHON_2(project.folder, file=project.python_2) if is_wrong else None


def lacking_packages(project: Project) -> Finding | None:
    """The finding for the packages that a project imports and the chosen Python lacks."""
    if not project.lacking:
        return None
    names = ", ".join(project.lacking)
    if any(pin.name in project.lacking for pin in project.pins) or needed_older(project):
        return PROJECT_LACKS_PINNED_PACKAGES(project.folder, list=names)
    return replace(PROJECT_LACKS_PACKAGES(project.folder, list=names), cure=(cures.add(*project.lacking),))


def needed_older(project: Project) -> set[str]:
    """Name the lacking packages whose newest version the code cannot use. An older one may need an older TensorFlow."""
    return {need.name for need in project.code_needs if need.name in project.lacking and "<" in need.specifier}


def _limit_words(limit: ProjectLimit) -> Text:
    place = Text(N_("{file}, line {line}"), file=limit.file, line=limit.line) if limit.line else limit.file
    return Text("{place}: {text}", place=place, text=limit.text)


def _setting_findings(snapshot: Snapshot, environment: Environment, setting: EditorSetting) -> Iterator[Finding]:
    values = {"kernel": setting.kernel, "python": environment.python, "path": setting.file}
    if setting.python:
        cause = KERNEL_ELSEWHERE if setting.kernel else EDITOR_ELSEWHERE
        if environment.tensorflow:  # otherwise the other Python may well be the right one
            yield cause(setting.file, _other_python(setting), **values)
    devices = setting.visible_devices
    if snapshot.cards and devices is not None and hides_every_card(devices, snapshot.cards):
        cause = KERNEL_HIDES_CARD if setting.kernel else EDITOR_HIDES_CARD
        yield cause(setting.file, f'CUDA_VISIBLE_DEVICES="{devices}"', **values)


def _other_python(setting: EditorSetting) -> Text:
    if not setting.exists:
        return Text(N_("There is no Python at {path}."), path=setting.python)
    if setting.tensorflow:
        return Text(N_("TensorFlow {version} is in {path}"), version=setting.tensorflow, path=setting.python)
    return Text(N_("{path} has no TensorFlow."), path=setting.python)
