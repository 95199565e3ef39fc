"""The project's modules that its code imports from another folder, as its author's editor or PYTHONPATH allowed."""

import posixpath
from collections.abc import Collection

from wizard.project.imports import is_standard
from wizard.project.kinds import is_side_file
from wizard.project.model import Import


def own_modules(imports: Collection[Import], files: Collection[str]) -> tuple[str, ...]:
    """List the paths, without .py, for these imports of its own modules.

    A name that could mean two of them is left out.
    """
    places = _places_by_name(files)
    imported = {each.module for each in imports}
    meant: dict[str, set[str]] = {}
    for each in imports:
        if each.module in places and not (is_standard(each.module) or each.optional or is_side_file(each.place.file)):
            meant.setdefault(each.module, set()).update(_meant(each, places, imported))
    linked = {path for paths in meant.values() if len(paths) == 1 for path in paths}
    while siblings := _siblings_of(linked, imports, places) - linked:
        linked |= siblings
    return tuple(sorted(linked))


def _siblings_of(linked: set[str], imports: Collection[Import], places: dict[str, set[str]]) -> set[str]:
    """Give the modules that these import from beside them. Their folder is not on the path, so Python would not."""
    inside = (each for each in imports if each.place.file.removesuffix(".py") in linked)
    beside = {each.module: posixpath.join(posixpath.dirname(each.place.file), each.module) for each in inside}
    return {path for module, path in beside.items() if places.get(module) == {path} and not is_standard(module)}


def _places_by_name(files: Collection[str]) -> dict[str, set[str]]:
    """Give the paths of the modules, and of the folders that hold any, by their last part."""
    places: dict[str, set[str]] = {}
    for path in (file.removesuffix(".py") for file in files if file.endswith(".py")):
        while path and path not in places.setdefault(posixpath.basename(path), set()):
            places[posixpath.basename(path)].add(path)
            path = posixpath.dirname(path)
    return places


def _meant(imported: Import, places: dict[str, set[str]], all_imported: set[str]) -> set[str]:
    """Give the modules that an import may mean; none where Python finds it unaided."""
    candidates = places[imported.module]
    folder = posixpath.dirname(imported.place.file)
    beside = posixpath.join(folder, imported.module)
    if folder in candidates and beside in candidates:  # as model/model.py is imported by the name model.model
        return {folder}
    if beside in candidates:  # inside a package, only Python 2 looked beside the importing file
        has_init = f"{folder}/__init__" in places.get("__init__", ())
        is_in_package = has_init or not all_imported.isdisjoint(folder.split("/"))
        return {beside} if is_in_package else set()
    while not folder.startswith("../../.."):
        folder = posixpath.normpath(posixpath.join(folder, ".."))
        above = posixpath.normpath(posixpath.join(folder, imported.module))
        if above in candidates:
            return {above}
    return candidates if len(candidates) == 1 else set()
