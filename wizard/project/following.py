"""Follows a program's imports to the project's other files: those beside it, and those in the folders above."""

import os
import posixpath

from wizard.project.imports import is_own_folder, is_standard, known_packages
from wizard.project.kinds import PACKAGE_LISTS, kind_by_name
from wizard.project.reading import Reading
from wizard.project.repository import MAKES_IT_INSTALLABLE, Above, folders_above
from wizard.project.walk import list_files

_NAME_PACKAGES = ("instructions", "requirements", "submodules")


def read_imported(reading: Reading, entries: list[str]) -> list[str]:
    """Read those of these files and folders that the code imports, however indirectly, and list their files."""
    unopened: dict[str, list[str]] = {}
    for entry in entries:
        unopened.setdefault(_module_of(entry), []).append(entry)
    found: list[str] = []
    while imported := unopened.keys() & {module for module, _file in reading.code.imports}:
        opened = [entry for module in sorted(imported) for entry in unopened.pop(module)]
        files = [file for entry in opened for file in _files_of(reading.root, entry)]
        reading.read_all([file for file in files if file.endswith(".py")])
        found += files
    return found


def read_loaders(reading: Reading, passed_over: list[str]) -> list[str]:
    """Read what the code imports from folders that looked like data, such as datasets/voc, and list its files."""
    parts = reading.code.parts
    named = (folder + part for folder in passed_over for part in sorted(parts.get(_module_of(folder[:-1]), ())))
    loaders = [each for each in named if os.path.isdir(os.path.join(reading.root, each))]
    files = [file for each in loaders for file in _files_of(reading.root, each) if file.endswith(".py")]
    reading.read_all(files)
    return files


def read_above(reading: Reading, files: list[str]) -> list[str]:
    """Read what a folder with these files takes from the repository around it, and list the files there that count."""
    above = folders_above(reading.root) if reading.code.imports else []
    if not above:
        return []
    if not any(kind_by_name(file) in PACKAGE_LISTS for file in files):
        _read_nearest_list(reading, above)
    name = os.path.basename(reading.root)
    own = {name, *(part.removesuffix(".py") for file in files if file.endswith(".py") for part in file.split("/"))}
    found = read_imported(reading, [entry for folder in above for entry in _modules_in(reading, folder, but=own)])
    own |= {_module_of(part) for file in found for part in file.split("/")}
    found += _read_from_other_folders(reading, above[-1], own)
    _read_install_hints(reading, above)
    entries = {file.partition("/")[0] for file in files}
    if "__init__.py" in files or is_own_folder(name, reading.code.parts.get(name, ()), entries):  # it imports itself
        found.append(f"../{name}/__init__.py")
    for folder in above:
        if any(posixpath.dirname(posixpath.dirname(file)) == folder.path for file in found):
            makers = [f"{folder.path}/{each}" for each in folder.names if each in MAKES_IT_INSTALLABLE]
            reading.read_all(makers)
            found += makers
    return found


def _read_from_other_folders(reading: Reading, top: Above, found: set[str]) -> list[str]:
    """Read the modules that are still unknown from anywhere in the repository, if the code adds to sys.path."""

    def is_unknown(module: str) -> bool:
        return not (module in found or module in known_packages() or is_standard(module))

    if not reading.code.changes_search_path or not any(is_unknown(module) for module, _file in reading.code.imports):
        return []
    files = [f"{top.path}/{file}" for file in list_files(os.path.join(reading.root, top.path)).files]
    return read_imported(reading, [file for file in files if file.endswith(".py") and is_unknown(_module_of(file))])


def _read_install_hints(reading: Reading, above: list[Above]) -> None:
    """Add the packages that the instructions and lists above name. They count only if the code imports them."""
    already_read = {notes.file for _kind, notes in reading.notes}
    for folder in above:
        files = (f"{folder.path}/{name}" for name in folder.names if kind_by_name(name) in _NAME_PACKAGES)
        for file in (file for file in files if file not in already_read):
            reading.read_for_names(file)


def _read_nearest_list(reading: Reading, above: list[Above]) -> None:
    """Add the nearest requirements that name TensorFlow or Keras."""
    already_read = len(reading.notes)
    for folder in above:
        for name in (name for name in folder.names if kind_by_name(name) == "requirements"):
            reading.read_if_for_tensorflow(f"{folder.path}/{name}")
        if len(reading.notes) > already_read:
            return


def _modules_in(reading: Reading, folder: Above, but: set[str]) -> list[str]:
    """List what may be imported from there. A known package's name counts only where it is plainly the project's."""
    is_installable = any(name in MAKES_IT_INSTALLABLE for name in folder.names)

    def is_own(name: str) -> bool:
        if is_installable or _module_of(name) not in known_packages():
            return True
        path = os.path.join(reading.root, folder.path, name)
        parts = reading.code.parts.get(name, set())
        # A folder of data may be huge, so it is listed only if the code imports from its name.
        return bool(parts) and os.path.isdir(path) and is_own_folder(name, parts, os.listdir(path))

    names = filter(is_own, folder.names)
    return [f"{folder.path}/{name}" for name in names if _module_of(name) not in but]


def _module_of(entry: str) -> str:
    return posixpath.basename(entry).removesuffix(".py")


def _files_of(folder: str, module: str) -> list[str]:
    """List the files of a module, which is one file or a folder."""
    path = os.path.join(folder, module)
    return [f"{module}/{file}" for file in list_files(path).files] if os.path.isdir(path) else [module]
