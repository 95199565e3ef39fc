"""Where a fix would move the user off a version that their project asks for."""

from collections.abc import Iterator, Sequence

from wizard.catalog.builds import TENSORFLOW_PACKAGES
from wizard.diagnose.situation import Situation
from wizard.i18n import N_, Text
from wizard.plan.advice.installers import name_of
from wizard.snapshot import Project
from wizard.versions import parse, show

_LEAVES_PIN = N_("Your project asks for {pinned} ({place}), and this changes to {requirement}. Test it afterwards.")
_BREAKS_CODE = N_("{file} uses {text}, which does not work in TensorFlow {tensorflow}. You will have to change that.")


def pin_cautions(requirements: Sequence[str], situation: Situation) -> Iterator[Text]:
    """A caution for each requirement that cannot be met together with one of the project's."""
    if situation.project is None:
        yield from _leaving_projects_environment(requirements, situation)
        return
    for requirement in requirements:
        if clash := next(_clashes(requirement, situation.project), None):
            pinned, file = clash
            yield Text(_LEAVES_PIN, pinned=pinned, place=file, requirement=requirement)
        release = _tensorflow_release(requirement)
        if broken := next((use for use in situation.project.uses if release and release not in use.releases), None):
            yield Text(_BREAKS_CODE, file=broken.file, text=broken.text, tensorflow=release)


def needs_later_than(release: str, situation: Situation) -> bool:
    """Whether the project's code uses something that came only after this release."""
    project = situation.project
    used = (each for each in (*project.limits, *project.uses) if each.is_used and each.releases) if project else ()
    return bool(release) and any(parse(each.releases[0]) > parse(release) for each in used)


def _leaving_projects_environment(requirements: Sequence[str], situation: Situation) -> Iterator[Text]:
    """A caution for another release, where the project is known only from the environment that was made for it."""
    project = situation.made_for
    releases = {_tensorflow_release(each) for each in requirements if name_of(each) in TENSORFLOW_PACKAGES}
    if project and situation.release and releases - {show(situation.release)}:
        words = N_("The wizard chose TensorFlow {tensorflow} for {project}. That code may not run on another version.")
        yield Text(words, tensorflow=show(situation.release), project=project)


def _clashes(requirement: str, project: Project) -> Iterator[tuple[str, str]]:
    """Each line of the project that the requirement goes against, with its file."""
    name = name_of(requirement)
    for pin in project.pins:
        if pin.name == name and not can_both_hold(requirement, pin.specifier):
            yield pin.name + pin.specifier, pin.file
    if release := _tensorflow_release(requirement):
        yield from ((limit.text, limit.file) for limit in project.limits if release not in limit.releases)


def _tensorflow_release(requirement: str) -> str:
    """The release that a requirement pins TensorFlow to, such as "2.5". Empty for any other requirement."""
    return show(parse(requirement.partition("==")[2])[:2]) if name_of(requirement) in TENSORFLOW_PACKAGES else ""


def can_both_hold(requirement: str, specifier: str) -> bool:
    """Whether some version meets both. What cannot be read counts as no limit."""
    from packaging.requirements import Requirement  # slow to import, and needed only in a project
    from packaging.specifiers import SpecifierSet

    try:
        both = Requirement(requirement).specifier & SpecifierSet(specifier)
    except ValueError:
        return True
    # If any version meets them all, then so does 0, one of their own bounds, or the version just after a bound.
    bounds = [each.version.removesuffix(".*") for each in both]
    candidates = ["0", *bounds, *(f"{bound}.0.0.1" for bound in bounds if bound.replace(".", "").isdecimal())]
    return any(both.contains(version, prereleases=True) for version in candidates)
