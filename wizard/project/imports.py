"""Which of the imported modules come from outside the project, and from which packages."""

import posixpath
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache
from itertools import islice

from packaging.utils import canonicalize_name

from wizard.catalog.table import read_table
from wizard.project.kinds import is_side_file
from wizard.project.model import Import

_OTHER_STANDARD_MODULES = (
    "__builtin__ __main__ BaseHTTPServer ConfigParser HTMLParser Queue SimpleHTTPServer SocketServer StringIO Tkinter "
    "aifc asynchat asyncore audioop cPickle cStringIO cgi chunk commands cookielib copy_reg crypt distutils "
    "exceptions httplib imghdr imp lib2to3 pipes sets sndhdr telnetlib thread tkFileDialog tkMessageBox tomllib "
    "urllib2 urlparse xmlrpclib"
)
"""Those of other Pythons than the one that runs the wizard."""
_BACKPORTS = ("enum34", "functools32", "futures", "subprocess32")
_LATER_THAN_3_6 = ("contextvars", "dataclasses", "graphlib", "tomllib", "zoneinfo")
_FRAMEWORKS = ("tensorflow", "keras", "torch")
"""A folder with such a name holds the project's code for that framework."""
_COMMON_NAMES = ("rl",)
"""Well-known modules whose name a project's own file often has too."""
_HOSTED_MODULES = ("google.colab", "kaggle_secrets", "kaggle_datasets")
"""These exist only on their makers' servers."""
_MOST_NAMES = 200
_LONGEST_NAME = 100
"""Together they must fit on a command line, which holds 32,767 characters on Windows."""


@cache
def known_packages() -> dict[str, tuple[str, ...]]:
    """Give the packages that have each well-known module. The first is the one to install."""
    return {row["module"]: tuple(row["packages"].split()) for row in read_table("import_names")}


def main_module_of(package: str) -> str | None:
    """Give the module to import as a test of a well-known package. Its others may need more, or have been dropped."""
    name = canonicalize_name(package)
    modules = [module for module, packages in known_packages().items() if name in packages]
    return min(modules, key=lambda module: canonicalize_name(module) != name, default=None)


@cache
def is_standard(module: str) -> bool:
    """Whether some Python brings this module."""
    return module in sys.stdlib_module_names or module in _OTHER_STANDARD_MODULES.split()


def is_part_of_python(package: str) -> bool:
    """Whether a listed package is only a module of every Python 3, such as os or pickle, or its copy for Python 2."""
    return package in _BACKPORTS or (package in sys.stdlib_module_names and package not in _LATER_THAN_3_6)


def is_own_folder(module: str, imported_parts: Collection[str], entries: Collection[str]) -> bool:
    """Whether a folder with a known package's name, such as datasets, holds most of what the code imports from that."""
    modules = {each.removesuffix(".py") for each in entries}
    return module not in _FRAMEWORKS and len(modules.intersection(imported_parts)) > len(imported_parts) / 2


def outside_imports(
    imports: Iterable[Import],
    files: Collection[str],
    listed: Collection[str],
    parts: Mapping[str, Collection[str]] | None = None,
) -> list[Import]:
    """Give one import for each outside module, with its package.

    `listed` are the packages that the project names, and `parts` what its code imports from each module.
    """
    own = _OwnModules(files, parts or {})
    found: dict[str, Import] = {}
    for each in imports:
        known = found.get(each.module)
        if is_standard(each.module) or (known and not known.optional) or own.has(each):
            continue
        optional = each.optional or each.module in _HOSTED_MODULES or is_side_file(each.place.file)
        if known is None or not optional:
            found[each.module] = replace(each, package=_package_of(each.module, listed), optional=optional)
    return sorted(found.values(), key=lambda each: each.module.lower())


def first_hosted(imports: Iterable[Import]) -> Import | None:
    """Give the first import that works only on Colab or Kaggle, in a project that has no fallback for any."""
    hosted = [each for each in imports if each.module in _HOSTED_MODULES and not is_side_file(each.place.file)]
    return None if any(each.optional for each in hosted) else next(iter(hosted), None)


def names_to_try(names: Iterable[str], imports: Iterable[Import]) -> tuple[str, ...]:
    """Pick the dotted names to import as a test. A package's inner modules may need more than it declares."""
    modules = {each.module for each in imports if each.package and not each.optional}.difference(_FRAMEWORKS)
    inside = (name for name in names if name.partition(".")[0] in modules and len(name) <= _LONGEST_NAME)
    return tuple(islice(inside, _MOST_NAMES))


def _package_of(module: str, listed: Collection[str]) -> str:
    """Name a module's package. An unknown module has one only if the project itself lists a name like it."""
    known = known_packages().get(module, ())
    name = canonicalize_name(module)
    candidates = (*known, name, f"python-{name}", f"py{name}", f"{name}-python")
    alike = (each for each in sorted(listed) if each.replace("-", "") == name or f"-{name}-" in f"-{each}-")
    return next((each for each in candidates if each in listed), known[0] if known else next(alike, ""))


class _OwnModules:
    """The names that a project's own files and folders can be imported by."""

    def __init__(self, files: Collection[str], parts: Mapping[str, Collection[str]]) -> None:
        modules = (file.rpartition(".")[0] for file in files if file.endswith((".py", ".pyx", ".ipynb")))
        self._paths = {module.removesuffix("/__init__").replace("../", "") for module in modules}
        self._names = {part for path in self._paths for part in path.split("/")}
        for module in self._names & known_packages().keys():
            # Further down it counts only as a package, such as one whose repository was copied in.
            packages = [file.removesuffix("/__init__.py") for file in files if file.endswith(f"/{module}/__init__.py")]
            if any(is_own_folder(module, parts.get(module, ()), self._entries(each)) for each in (module, *packages)):
                self._paths.add(module)

    def _entries(self, folder: str) -> list[str]:
        start = f"{folder}/".replace("../", "")
        return [path.removeprefix(start).partition("/")[0] for path in self._paths if path.startswith(start)]

    def has(self, imported: Import) -> bool:
        if imported.module not in known_packages() or imported.module in _COMMON_NAMES:
            return imported.module in self._names
        # A folder such as examples/keras hides the package only where Python would find it first.
        beside = posixpath.join(posixpath.dirname(imported.place.file), imported.module).replace("../", "")
        return not self._paths.isdisjoint((imported.module, f"src/{imported.module}", beside))
