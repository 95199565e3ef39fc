"""The names and folders that follow from a project's path."""

import ntpath
import posixpath
import re

from wizard.plan.folders import USUAL_NAME
from wizard.snapshot import OsName

_LIST_OF_PACKAGES = r"pipfile|setup\.py|[^/\\]*\.(txt|in|toml|ya?ml|cfg|lock)"
_CODE_OR_MODEL = r"[^/\\]*\.(pyw?|ipynb|h5|hdf5|keras|pb|json)"
_LONGEST_NAME = 20
"""Windows leaves little room for the path of TensorFlow's files."""


def path_on(os: OsName, path: str) -> str:
    """Give a path of the wizard's own PC as that system names it. WSL has Windows' drives under /mnt."""
    on_drive = re.match(r"([A-Za-z]):\\(.*)", path)
    in_distribution = re.match(r"\\\\wsl(?:\$|\.localhost)\\[^\\]+(\\.*)", path)
    if os == "wsl" and on_drive:
        return f"/mnt/{on_drive[1].lower()}/" + on_drive[2].replace("\\", "/")
    if os == "wsl" and in_distribution:
        return in_distribution[1].replace("\\", "/")
    return path


def project_folder(path: str) -> str:
    """Give the folder of a project that was named by its folder or by one of its files."""
    is_file = re.fullmatch(f"{_LIST_OF_PACKAGES}|{_CODE_OR_MODEL}", _parts(path)[-1], re.IGNORECASE)
    return path[: -len(_parts(path)[-1]) - 1] if is_file else path


def path_within(os: OsName, folder: str, relative: str) -> str:
    """Give the full path of a project's file, which may lie above its folder."""
    style = ntpath if os == "windows" else posixpath
    return str(style.normpath(style.join(folder, relative)))


def project_name(path: str) -> str:
    """Name a project, or a lock file. A list of packages has the same name everywhere, so its folder's counts."""
    *folders, name = _parts(path)
    if folders and re.fullmatch(_LIST_OF_PACKAGES, name, re.IGNORECASE):
        return folders[-1]
    return name.partition(".")[0] if re.fullmatch(_CODE_OR_MODEL, name, re.IGNORECASE) else name


def folder_name_for(path: str) -> str:
    """Name an environment's folder for its project or lock file, in the letters that every package can bear."""
    words = re.findall(r"[a-z0-9]+", project_name(path).lower().removeprefix(USUAL_NAME))
    return f"{USUAL_NAME}-{'-'.join(words)[:_LONGEST_NAME].rstrip('-') or 'project'}"


def _parts(path: str) -> list[str]:
    return re.split("/" if path.startswith("/") else r"[\\/]", path)
