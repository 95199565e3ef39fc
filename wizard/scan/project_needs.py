"""What the project that the user is in asks for, in the form that a snapshot keeps."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from wizard.bundled import PACKAGE_FOLDER
from wizard.catalog.builds import TENSORFLOW_PACKAGES
from wizard.errors import InputError
from wizard.scan.disk import Disk
from wizard.scan.project_tools import is_workspace_member, lock_tool
from wizard.snapshot import CythonSource, Environment, Project, ProjectLimit, ProjectPin
from wizard.versions import Version, show

if TYPE_CHECKING:
    from wizard.project.model import Evidence, Needs


def probe_project(disk: Disk, folder: str | None, environment: Environment | None = None) -> Project | None:
    """Read the project in this folder, or a lone program. None where there is none, or nothing in it can be read."""
    is_the_wizard = folder is not None and disk.key(disk.path.dirname(PACKAGE_FOLDER)) == disk.key(folder)
    if folder is None or is_the_wizard or disk.host.distribution:  # the reader opens this machine's files only
        return None
    # Slow to import, and most checks are made outside any project.
    from wizard.project import read_project
    from wizard.project.cython import build_script_for
    from wizard.project.releases import all_releases, releases_in
    from wizard.project.uses import allows, working_uses

    try:
        needs = read_project(folder, local_only=True)
    except InputError:
        return None
    binding = [
        each
        for each in needs.evidence
        if each.subject == "tensorflow" and each.kind not in ("optional", "hint") and not each.overruled
        if not each.marker  # it may be meant for another system
    ]
    limits = (_limit(each, releases_in(each.specifier)) for each in binding)
    uses = (
        _limit(each, (release for release in all_releases() if allows(each, release)))
        for each in working_uses(needs)
        if each not in needs.evidence
    )
    pins = [ProjectPin("tensorflow", each.specifier, each.place.file) for each in binding if each.kind == "pin"]
    pins += [ProjectPin(each.name, each.specifier, each.place.file) for each in needs.packages if each.specifier]
    inferred = (each for each in needs.constraints if each.origin == "import" and each.specifier)
    sources = (CythonSource(file, build_script_for(file, needs.build_scripts)) for file in needs.cython_files)
    return Project(
        folder=folder,
        versions=tuple(each.tensorflow for each in needs.options_on(disk.host.os)) if binding else (),
        limits=tuple(limits),
        pins=tuple(pins),
        tool=lock_tool(disk, folder, environment.prefix if environment else None),
        newest_then=needs.newest_then,
        lacking=_lacking(disk, needs, environment) if environment else (),
        python_2=needs.python_2.file if needs.python_2 and "/" not in needs.python_2.file else "",
        cython_sources=tuple(each for each in sources if each.build_script),
        uses=tuple(uses),
        lfs_pointer=next((each.place.file for each in needs.unread if each.problem == "git-lfs"), ""),
        code_needs=tuple(ProjectPin(each.name, each.specifier, each.place.file) for each in inferred),
        is_stranger=_is_stranger(disk, folder, environment),
        needs_windows=needs.needs_windows,
        is_workspace_member=environment is not None and is_workspace_member(disk, folder, environment.prefix),
        imports_keras="keras" in needs.modules,
        package=_listed_name(needs),
    )


def _listed_name(needs: "Needs") -> str:
    listed = (each for each in needs.tensorflow_packages if each.place.file in ("pyproject.toml", "Pipfile"))
    return next((each.name for each in listed if each.name in TENSORFLOW_PACKAGES), "")


def _is_stranger(disk: Disk, folder: str, environment: Environment | None) -> bool:
    """One that was made for a part of the project, or for a folder that holds it, counts as its own."""
    made_for = environment.marker.spec.project if environment and environment.marker else None
    if not made_for:
        return False
    one, other = disk.real_path(made_for), disk.real_path(folder)
    return not (disk.is_inside(one, other) or disk.is_inside(other, one))


def _limit(evidence: "Evidence", releases: Iterable[Version]) -> ProjectLimit:
    return ProjectLimit(
        text=evidence.text,
        file=evidence.place.file,
        line=evidence.place.line,
        releases=tuple(map(show, sorted(releases))),
        is_used=evidence.kind in ("code", "model"),
        is_model=evidence.kind == "model",
    )


def _lacking(disk: Disk, needs: "Needs", environment: Environment) -> tuple[str, ...]:
    """Name the packages whose modules are absent. conda and Linux install some with no record, or another name."""
    modules = {entry.partition(".")[0] for folder in environment.site_packages for entry in disk.entries(folder)}
    wanted = {each.name for each in needs.packages if not each.marker}
    absent = (each for each in needs.imports if not each.optional and each.module.partition(".")[0] not in modules)
    return tuple(sorted(({each.package for each in absent} & wanted) - environment.all_packages.keys()))
