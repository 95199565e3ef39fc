"""Failures that come from a program's other packages. A log cannot tell them from its own bugs, but a scan can."""

import re
from collections.abc import Iterator
from dataclasses import replace

from packaging.requirements import Requirement

from wizard.catalog.names import package_with
from wizard.catalog.package_names import needs_by_name
from wizard.diagnose import cures
from wizard.diagnose.findings import Cause, Finding
from wizard.diagnose.origin import is_projects_own
from wizard.diagnose.packages import satisfies
from wizard.diagnose.surroundings import WRONG_FOR_PROJECT, lacking_packages, needed_older, unmet_limits
from wizard.i18n import N_, Text
from wizard.snapshot import Environment, Project, Snapshot

_MOST_NAMED = 3
_ERROR_LINE = re.compile(r"^(\w+Error): ?(.*)", re.MULTILINE)
_MISSING = re.compile(r"No module named '([\w.]+)'")
_NAME_GONE = re.compile(
    r"module '([\w.]+)' has no attribute '(\w+)'"
    r"|cannot import name '(?P<imported>\w+)' from '(?P<source>[\w.]+)'"
)
_OF_IMPORTS = ("ImportError", "ModuleNotFoundError")
_OF_CHANGED_INTERFACE = ("AttributeError", "TypeError")

PACKAGE_MISSING = Cause(
    "package-missing",
    "error",
    N_("The program needs {name}, which this Python lacks."),
    N_("Install the {name} that goes with your TensorFlow."),
    cure=(cures.add("{requirement}"),),
)
OTHER_VERSIONS = Cause(
    "project-mismatch",
    "error",
    N_("This Python has other versions of packages than the project asks for."),
    *WRONG_FOR_PROJECT.fixes,
    N_("If you wrote that line yourself, check its spelling."),
    cure=WRONG_FOR_PROJECT.cure,
)
NAME_REMOVED = Cause(
    "project-mismatch",
    "error",
    N_("The program uses {name}, which needs {requirement}."),
    *WRONG_FOR_PROJECT.fixes,
    cure=WRONG_FOR_PROJECT.cure,
)


def package_finding(output: str, snapshot: Snapshot) -> Finding | None:
    """The finding for a run's last error, where a package is missing or is not the version that the project names."""
    errors = _ERROR_LINE.findall(output)
    environment = snapshot.environment
    if not errors or environment is None:
        return None
    kind, message = errors[-1]
    if kind not in (*_OF_IMPORTS, *_OF_CHANGED_INTERFACE):
        return None
    if not is_projects_own(environment, snapshot.project) and (removed := _removed_name(message, environment)):
        return removed
    module = _MISSING.match(message)
    missing = _missing_package(module[1], environment, snapshot.project) if module else None
    # An old idiom in a line that has not run yet is not why an import failed.
    if missing and not (snapshot.project and _unmet(snapshot.project, environment)):
        return missing
    if finding := other_versions(snapshot):
        if missing:  # its name is known, so it is not misspelt
            return replace(finding, fixes=finding.fixes[:-1], evidence=(missing.title, *finding.evidence))
        # The program's own bug raises the other two as well.
        return finding if kind in _OF_IMPORTS else finding.softened("warning")
    return missing


def other_versions(snapshot: Snapshot) -> Finding | None:
    """The finding for a Python that goes against the project's files. None where set-up has weighed them already."""
    project, environment = snapshot.project, snapshot.environment
    if project is None or environment is None or is_projects_own(environment, project):
        return None
    unmet = [*_unmet(project, environment), *_unmet_by_code(project, environment)]
    return OTHER_VERSIONS(*unmet[:_MOST_NAMED]) if unmet else None


def with_all_that_is_lacking(finding: Finding, snapshot: Snapshot) -> Finding:
    """Where one missing package is the first of several in the project, give the finding whose fix brings them all."""
    project = snapshot.project
    if project is None or [action.kind for action in finding.cure] != ["add"]:
        return finding
    missing = {Requirement(each).name for each in finding.cure[0].arguments}
    is_one_of_several = missing < set(project.lacking)
    is_tied = not is_projects_own(snapshot.environment, project) and not missing.isdisjoint(needed_older(project))
    whole = lacking_packages(project) if is_one_of_several or is_tied else None
    return replace(whole, severity=finding.severity, evidence=finding.evidence) if whole else finding


def _unmet(project: Project, environment: Environment) -> list[Text]:
    """The project's lines that this Python goes against."""
    installed = dict(environment.all_packages)
    if environment.tensorflow:  # its package may be named tensorflow-cpu or the like
        installed["tensorflow"] = environment.tensorflow.version
    present = [pin for pin in project.pins if pin.name in installed]
    # A package may be listed twice, for different systems.
    met = {pin.name for pin in present if satisfies(installed[pin.name], pin.specifier)}
    unmet = [pin for pin in present if pin.name not in met]
    words = N_("{place} has {line}, and this Python has {installed}.")
    of_pins = [
        Text(words, place=pin.file, line=pin.name + pin.specifier, installed=f"{pin.name} {installed[pin.name]}")
        for pin in unmet
    ]
    return [*of_pins, *_broken_uses(project, environment.tensorflow.version)] if environment.tensorflow else of_pins


def _broken_uses(project: Project, version: str) -> Iterator[Text]:
    of_code = N_("{file} uses {text}, which does not work in TensorFlow {tensorflow}.")
    of_model = N_("{file} was saved with {text}, and may not load in TensorFlow {tensorflow}.")
    for limit in unmet_limits(project, version):
        if limit.is_used:
            yield Text(of_model if limit.is_model else of_code, file=limit.file, text=limit.text, tensorflow=version)


def _unmet_by_code(project: Project, environment: Environment) -> Iterator[Text]:
    installed = environment.all_packages
    words = N_("{place} has code that needs {requirement}, and this Python has {installed}.")
    for need in project.code_needs:
        if need.name in installed and not satisfies(installed[need.name], need.specifier):
            yield Text(words, place=need.file, requirement=need.name + need.specifier, installed=installed[need.name])


def _removed_name(message: str, environment: Environment) -> Finding | None:
    """The finding for a name that only other versions of an installed package have."""
    gone = _NAME_GONE.match(message) or _MISSING.match(message)
    if gone is None:
        return None
    name = (
        f"{gone['source']}.{gone['imported']}" if gone.lastgroup == "source" else ".".join(filter(None, gone.groups()))
    )
    installed = environment.all_packages
    for need in needs_by_name().get(name, ()):
        needed = Requirement(need.requirement)
        if needed.name in installed and not satisfies(installed[needed.name], str(needed.specifier)):
            return NAME_REMOVED(name=name, requirement=need.requirement)
    return None


def _missing_package(module: str, environment: Environment, project: Project | None) -> Finding | None:
    """Only the table or the project names a package: a guessed name could install anyone's code."""
    pins = {pin.name: pin.specifier for pin in project.pins} if project else {}
    own_name = module.lower().replace("_", "-")
    name = own_name if own_name in pins else package_with(module)
    if name is None or name in environment.all_packages:
        return None
    return PACKAGE_MISSING(name=name, requirement=name + pins.get(name, ""))
