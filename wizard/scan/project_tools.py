"""The tool that keeps a project's packages, and the environments that Poetry and Pipenv keep outside its folder."""

from collections.abc import Iterator

from wizard.scan.disk import Disk

POETRY_HOMES = (".cache/pypoetry/virtualenvs", "AppData/Local/pypoetry/Cache/virtualenvs")
PIPENV_HOMES = (".local/share/virtualenvs", ".virtualenvs")
_TOOL_BY_FILE = {".pdm-python": "pdm", "uv.lock": "uv-project", "poetry.lock": "poetry", "Pipfile": "pipenv"}
"""PDM's file is not committed, so it shows that this user works with PDM."""
_POETRY_DIGEST_LENGTH = 8
_LONGEST_PATH = 4096


def lock_tool(disk: Disk, folder: str, prefix: str | None) -> str:
    """Name the tool whose lock file the project has, or that has made this environment for it; empty for none."""
    if prefix and is_workspace_member(disk, folder, prefix):
        return "uv-project"
    if prefix and "virtualenvs" in prefix and prefix in _of_pipenv(disk, folder):
        return "pipenv"
    return next((tool for name, tool in _TOOL_BY_FILE.items() if name in disk.entries(folder)), "")


def is_workspace_member(disk: Disk, folder: str, prefix: str) -> bool:
    """Whether the project shares the lock file that lies above it, beside the environment at `prefix`."""
    root = disk.path.dirname(prefix)
    entries = disk.entries(folder)
    is_part = "pyproject.toml" in entries and "uv.lock" not in entries and disk.is_inside(folder, root)
    return is_part and "uv.lock" in disk.entries(root)


def prefixes_kept_elsewhere(disk: Disk, folder: str) -> list[str]:
    """List the environments that Poetry or Pipenv has made for the project in exactly this folder."""
    entries = disk.entries(folder)
    if "pyproject.toml" not in entries and "Pipfile" not in entries:
        return []
    return [*_of_poetry(disk, folder), *_of_pipenv(disk, folder)]


def _of_poetry(disk: Disk, folder: str) -> Iterator[str]:
    """Poetry names them NAME-DIGEST-pyX.Y, with the start of the SHA-256 of the folder's path."""
    import base64  # slow to import, and most checks are made outside any project
    import hashlib

    path = disk.path.normcase(disk.real_path(folder))
    digest = hashlib.sha256(path.encode("utf-8", "replace")).digest()
    mark = f"-{base64.urlsafe_b64encode(digest).decode()[:_POETRY_DIGEST_LENGTH]}-py"
    for home in POETRY_HOMES:
        yield from (each for each in disk.folders(disk.join(disk.home, home), "*") if mark in disk.path.basename(each))


def _of_pipenv(disk: Disk, folder: str) -> Iterator[str]:
    """Pipenv writes the project's folder into a file in each."""
    homes = [disk.join(disk.home, home) for home in PIPENV_HOMES]
    homes += filter(None, [disk.environ.get("WORKON_HOME")])
    for prefix in (each for home in homes for each in disk.folders(home, "*")):
        made_for = disk.text(prefix, ".project", limit=_LONGEST_PATH).strip()
        if made_for and disk.key(made_for) in (disk.key(folder), disk.key(disk.real_path(folder))):
            yield prefix
