"""The project that a folder lies in, and the environments that belong to it."""

import re
from collections.abc import Iterator

from wizard.host.journal_file import known_places
from wizard.installed_files import MARKER, Marker
from wizard.scan.disk import Disk
from wizard.scan.project_tools import prefixes_kept_elsewhere

_PROJECT_SIGN = re.compile(
    r"\.git|requirements.*\.txt|pyproject\.toml|setup\.(py|cfg)|environment\.ya?ml|Pipfile|pixi\.toml", re.IGNORECASE
)
_DESCRIPTION = re.compile(r"(readme|licen[cs]e)(\.\w+)?", re.IGNORECASE)
_CODE = re.compile(r".*\.(py|ipynb)")
_PART_OF_PROJECT = re.compile(r"src|source|code|app|lib|scripts?|notebooks?|tests?|models?|utils?", re.IGNORECASE)
_ENVIRONMENT_SIGNS = ("pyvenv.cfg", MARKER, "conda-meta/history")
_USUAL_NAMES = (".venv", "venv", "env", ".conda", ".env")
_CONDA_NAME = re.compile(r"""^name:\s*["']?([\w.-]+)""", re.MULTILINE)
_IMPORTED = re.compile(r"^(?:from|import) \.*(\w+)", re.MULTILINE)
_MOST_FOLDERS_TRIED = 200
_MOST_SCRIPTS_READ = 20


def project_folder(disk: Disk, start: str) -> str | None:
    """The nearest folder at or above `start` that has a list of packages, a repository or an environment."""
    made_for = _made_for_projects(disk)
    below: list[str] = []
    for folder in _folders_upwards(disk, start):
        if any(map(_PROJECT_SIGN.fullmatch, disk.entries(folder))) or disk.key(folder) in made_for:
            return folder
        if _prefixes_in(disk, folder):
            return _project_served(disk, folder, below)
        below.append(folder)
    return None


def _project_served(disk: Disk, folder: str, below: list[str]) -> str:
    """The project that an environment in `folder` serves. People keep one for several downloads that lie beside it.

    `below` are the folders on the way up to it.
    """

    def has(sign: re.Pattern[str], place: str) -> bool:
        return any(map(sign.fullmatch, disk.entries(place)))

    if not below or _PART_OF_PROJECT.fullmatch(disk.path.basename(below[-1])):
        return folder
    if described := next((each for each in (folder, *reversed(below)) if has(_DESCRIPTION, each)), None):
        return described
    return folder if has(_CODE, folder) or _imports_from(disk, folder, below[0]) else below[0]


def _imports_from(disk: Disk, above: str, folder: str) -> bool:
    """Whether the scripts in a folder import one of the folders that lie in `above`."""
    own = disk.entries(folder)
    others = {name for name, is_folder in disk.entries(above).items() if is_folder and name not in own}
    scripts = [name for name in own if name.endswith(".py")][:_MOST_SCRIPTS_READ]
    return any(others.intersection(_IMPORTED.findall(disk.text(folder, name))) for name in scripts)


def project_prefixes(disk: Disk, start: str) -> list[str]:
    """The environments of the nearest file or folder, from `start` upwards, that has any. The wizard's come first."""
    made_for = _made_for_projects(disk)
    for place in _folders_upwards(disk, start):
        made_by_wizard = made_for.get(disk.key(place), ())
        if prefixes := [*made_by_wizard, *_prefixes_in(disk, place), *prefixes_kept_elsewhere(disk, place)]:
            return prefixes
    return []


def is_named_for(disk: Disk, prefix: str, project: str) -> bool:
    """Whether an environment elsewhere belongs to the project: conda's by its YAML, or Poetry's or Pipenv's."""
    name = disk.path.basename(prefix)
    home = disk.path.basename(disk.path.dirname(prefix)).lstrip(".")
    entries = disk.entries(project)
    if home == "envs":
        lists = (disk.text(project, each) for each in ("environment.yml", "environment.yaml") if each in entries)
        return any(name in _CONDA_NAME.findall(text) for text in lists)
    return home == "virtualenvs" and prefix in prefixes_kept_elsewhere(disk, project)


def _folders_upwards(disk: Disk, start: str) -> Iterator[str]:
    """`start` and the folders above it, up to the repository's top. The home folder is no project."""
    folder = start
    while disk.key(folder) != disk.key(disk.home) and folder != disk.path.dirname(folder):
        yield folder
        if ".git" in disk.entries(folder):
            return
        folder = disk.path.dirname(folder)


def _prefixes_in(disk: Disk, folder: str) -> list[str]:
    """The environments in a folder. One with an unusual name counts only in what looks like a project."""
    entries = disk.entries(folder)
    names = [name for name in _USUAL_NAMES if entries.get(name)]
    if entries.get(".pixi"):
        names.append(".pixi/envs/default")
    if any(name == ".git" or name.endswith((".py", ".ipynb", "requirements.txt")) for name in entries):
        names += sorted(name for name, is_folder in entries.items() if is_folder and name not in _USUAL_NAMES)
    prefixes = (disk.join(folder, name) for name in names[:_MOST_FOLDERS_TRIED])
    return [each for each in prefixes if any(disk.host.is_file(disk.join(each, sign)) for sign in _ENVIRONMENT_SIGNS)]


def _made_for_projects(disk: Disk) -> dict[str, list[str]]:
    """The private environments that were set up for a project, by the project's path, the newest first."""
    made_for: dict[str, list[str]] = {}
    for prefix in reversed(known_places(disk.host)):
        marker = Marker.read(disk.text(prefix, MARKER))
        project = marker.spec.project if marker else None
        if project:
            made_for.setdefault(disk.key(project), []).append(prefix)
    return made_for
