"""Which wish gives way in a conflict, and the reason that the user is told."""

from collections.abc import Sequence

from packaging.specifiers import SpecifierSet

from wizard.i18n import N_, Text, Words
from wizard.quoting import command_line
from wizard.setup.conflicts import Conflict
from wizard.setup.index import IndexFile
from wizard.setup.problem import Problem, Wanted, builder_for


def yielding_in(culprits: list[Wanted], conflict: Conflict, problem: Problem) -> list[Wanted]:
    """List the wishes in a conflict that may give way, the one to try first at the front."""
    pinned = [each for each in culprits if each.specifier]
    if constraints := [each for each in pinned if each.is_constraint]:
        return constraints
    needed = conflict.needed
    unneeded = [each for each in culprits if each.name not in needed]
    inferred = [each for each in unneeded if not each.is_listed]
    if not pinned:
        return inferred or [each for each in unneeded if not each.is_imported]
    if len(pinned) > 1 and not (problem.is_frozen or problem.is_from_old_pip):
        return inferred
    return sorted(pinned, key=lambda each: (each.is_imported, each.name not in needed))


def unbuildable_extra(culprits: list[Wanted], conflict: Conflict) -> tuple[Wanted, str, Text] | None:
    """Find an extra that needs a package with no usable file. Gives the wish, the extra and the words for the user."""
    for dependency in conflict.dependencies:
        name, needed = dependency.names
        extra = dependency.package.partition("[")[2].partition("]")[0]
        wanted = next((each for each in culprits if each.name == name and each.without_extra(extra) != each), None)
        if wanted and needed in conflict.lacking:
            words = N_("{name} is installed without [{extra}], which needs {requirement}. That is not ready-made.")
            return wanted, extra, Text(words, name=name, extra=extra, requirement=dependency.needs)
    return None


def reason_against(wanted: Wanted, conflict: Conflict, problem: Problem) -> Text:
    for each in reversed(conflict.dependencies):
        # uv also concludes that a package needs the very version that the project has asked for.
        if wanted.name in each.names and each.needs != wanted.requirement:
            return needs_words(each.package, each.needs)
    if wanted.name == "setuptools":
        return needs_words("uv", builder_for(problem))
    return Text(N_("That version does not fit the other packages."))


def no_file_words(wanted: Wanted, files: Sequence[IndexFile], problem: Problem) -> Text:
    """Say that none of a package's files can be installed, and how to compile it if no other version will be tried."""
    if not files:
        return Text(N_("The package index has no package named {name}."), name=wanted.name)
    words = N_("The package index has no ready-made {requirement} for Python {python} on this system.")
    reason = Text(words, requirement=wanted.requirement, python=problem.platform.python)
    allowed = SpecifierSet(wanted.specifier)
    has_source = any(not each.is_wheel and allowed.contains(each.version) for each in files)
    if not has_source or (wanted.specifier and problem.may_give_way):
        return reason
    windows = "win_amd64" in problem.platform.tags
    return Text(
        N_("{reason} To compile it, install {compiler} and run this in the environment's terminal: {command}"),
        reason=reason,
        compiler="Microsoft C++ Build Tools" if windows else "build-essential",
        command=command_line("windows" if windows else "linux", "python", "-m", "pip", "install", wanted.requirement),
    )


def needs_words(package: str, requirement: str) -> Text:
    return Text(N_("{package} needs {requirement}."), package=package, requirement=requirement)


def replaced_words(wanted: Wanted, version: str, reason: Words) -> Text:
    words = N_("{place} asks for {requirement}, but the wizard takes {version}. {reason}")
    return Text(words, place=wanted.place, requirement=wanted.requirement, version=version, reason=reason)


def left_out_words(wanted: Wanted, reason: Words) -> Text:
    return Text(N_("{name} is left out. {reason}"), name=wanted.name, reason=reason)
