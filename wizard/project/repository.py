"""The repository around a folder such as src or examples, and the packages that a project itself provides."""

import os
import posixpath
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from wizard.project.model import Import

_MOST_LEVELS = 3
_SIGNS_OF_TOP = ("readme", "license", "licence")
MAKES_IT_INSTALLABLE = ("setup.py", "setup.cfg", "pyproject.toml")


@dataclass(frozen=True)
class Above:
    """A folder above the one that is read."""

    path: str
    """Relative to that one, such as "../.."."""
    names: list[str]


def folders_above(folder: str) -> list[Above]:
    """List the folders above, the nearest first, up to the last that has a README or a licence.

    There are none above a repository's own top, and the home folder is no repository.
    """
    found: list[Above] = []
    stops = (os.path.expanduser("~"), os.path.dirname(os.path.expanduser("~")))
    while len(found) < _MOST_LEVELS and not _is_top(folder):
        folder, name = os.path.split(folder)
        if not name or folder in stops:
            break
        try:
            found.append(Above("/".join([".."] * (len(found) + 1)), sorted(os.listdir(folder))))
        except OSError:
            break
    while found and not any(name.lower().startswith(_SIGNS_OF_TOP) for name in found[-1].names):
        found.pop()
    return found


def own_packages(imports: Iterable[Import], files: Collection[str]) -> tuple[str, ...]:
    """List the folders of the project's packages that its code imports from afar, as if pip had installed them."""
    tops = {posixpath.dirname(file) for file in files if posixpath.basename(file) in MAKES_IT_INSTALLABLE}
    homes = tops | {posixpath.join(top, "src") for top in tops}
    packages = (posixpath.dirname(file) for file in files if file.endswith("/__init__.py"))
    installable = [package for package in packages if posixpath.dirname(package) in homes]
    # Of two with one name, the one nearer the top stays.
    by_module = {posixpath.basename(package): package for package in sorted(installable, key=len, reverse=True)}
    found = {
        by_module[each.module]
        for each in imports
        if each.module in by_module and posixpath.dirname(each.place.file) != posixpath.dirname(by_module[each.module])
    }
    return tuple(sorted(found))


def own_name(imports: Iterable[Import], parts: Mapping[str, Collection[str]], files: Collection[str]) -> str:
    """Find the unknown module that stands for the top folder, which a download or a clone has given another name."""
    at_top = {file.partition("/")[0].removesuffix(".py") for file in files if file.endswith(".py")}
    fewest = 1 if "__init__" in at_top else 2
    for module in (each.module for each in imports if each.is_unknown):
        inside = parts.get(module, ())
        if len(inside) >= fewest and len(at_top.intersection(inside)) > len(inside) / 2:
            return module
    return ""


def _is_top(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in (".git", "LICENSE"))
