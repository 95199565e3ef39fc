"""A folder or file -> what it needs. The project is only read: nothing in it is run or changed."""

import contextlib
import os
import re
from collections.abc import Sequence
from dataclasses import replace

from packaging.specifiers import InvalidSpecifier

from wizard.errors import InputError
from wizard.i18n import _
from wizard.project.following import read_above, read_imported, read_loaders
from wizard.project.git_lfs import first_pointer
from wizard.project.imports import main_module_of
from wizard.project.kinds import PACKAGE_LISTS, kind_by_name
from wizard.project.model import Evidence, Import, Needs, Place, Unread
from wizard.project.notes import Notes
from wizard.project.options import weigh
from wizard.project.pins import TENSORFLOW
from wizard.project.reading import Reading
from wizard.project.releases import published, versions_in
from wizard.project.specifiers import final_only
from wizard.project.summary import summarise
from wizard.project.typed import typed_requirement
from wizard.project.walk import CODE_ENDINGS, list_files
from wizard.project.wording import unread_words
from wizard.versions import are_all_older, parse

__all__ = ["Needs", "is_project", "needs_of_packages", "needs_of_version", "read_project", "unless_older_is_needed"]

_TYPED = "--add"
"""Stands for the file's name where a plan says who asks for a version."""
_PLAIN_VERSION = re.compile(r"[vV]?([0-9]+(?:\.[0-9]+){0,2})(?:\.[xX*]|[-.]?(?:a|b|rc|dev|post)[0-9]*)?")


def read_project(path: str | os.PathLike[str], tensorflow: str | None = None, local_only: bool = False) -> Needs:
    """Read a project's folder, or one file. `tensorflow` is a version that the user wants whatever the files say.

    With `local_only`, a folder's files that are kept online only stay unread. Raises InputError where nothing can be
    read.
    """
    asked = [] if tensorflow is None else [_asked(tensorflow)]
    given = os.fspath(path)
    if not os.path.exists(given):
        raise InputError(_("There is no file or folder {path}.").format(path=given))
    full_path = os.path.abspath(given)
    try:
        reading, files = _read_folder(full_path, local_only) if os.path.isdir(full_path) else _read_file(full_path)
    except OSError as error:
        raise InputError(_("{place} cannot be opened: {detail}").format(place=given, detail=error.strerror)) from None
    needs = summarise(full_path, reading, files, asked)
    has_content = needs.packages or needs.tensorflow_packages or needs.imports or len(needs.evidence) > len(asked)
    if needs.unread and not has_content:
        raise InputError(str(unread_words(needs.unread[0])))
    if not needs.files_read:
        message = _("{path} holds no Python code, notebook, saved model or list of packages.")
        raise InputError(message.format(path=given))
    return needs


def unless_older_is_needed(path: str, tensorflow: str) -> str | None:
    """Give the version to ask for: this one, or none where the project's own files allow no later release."""
    releases = {option.release for option in read_project(path).options}
    return None if are_all_older(releases, parse(tensorflow)[:2], or_same=True) else tensorflow


def is_project(folder: str) -> bool:
    """Whether a list of packages directly in this folder names TensorFlow."""
    reading = Reading(folder)
    with contextlib.suppress(OSError):
        reading.read_all([name for name in os.listdir(folder) if kind_by_name(name) in (*PACKAGE_LISTS, "yaml")])
    return any(TENSORFLOW.fullmatch(each.name) for _kind, notes in reading.notes for each in notes.packages)


def needs_of_version(tensorflow: str) -> Needs:
    """Give the needs of a version such as "2.4", with no project. Raises InputError where there is no such version."""
    options, evidence = weigh([_asked(tensorflow)])
    return Needs(options=options, evidence=evidence)


def needs_of_packages(requirements: Sequence[str], tensorflow: str | None = None) -> Needs:
    """Give the needs of a project that lists only these, and uses them all. Raises InputError for a malformed one."""
    notes = Notes(_TYPED)
    for text in requirements:
        notes.add_requirement(str(typed_requirement(text)), Place(_TYPED))
    reading = Reading("")
    reading.notes.append(("requirements", notes))
    needs = summarise("", reading, [], [] if tensorflow is None else [_asked(tensorflow)])
    names = tuple(each.name for each in needs.packages)
    imports = tuple(Import(module, Place(_TYPED), name) for name in names if (module := main_module_of(name)))
    return replace(needs, imports=imports, used_unimported=names)


def _read_folder(folder: str, local_only: bool) -> tuple[Reading, list[str]]:
    listing = list_files(folder)
    if listing.passed_over and not any(file.lower().endswith(CODE_ENDINGS) for file in listing.files):
        listing = list_files(folder, with_data=True)
    reading = Reading(folder, local_only)
    if pointer := first_pointer(folder):
        reading.unread.append(Unread(Place(pointer), "git-lfs"))
    reading.unread += listing.unread
    reading.read_all(listing.files)
    files = listing.files + read_loaders(reading, listing.passed_over)
    return reading, files + read_above(reading, files)


def _read_file(path: str) -> tuple[Reading, list[str]]:
    """Read one file, the modules beside it that it imports, and the models that it names. The rest are only listed."""
    folder, name = os.path.split(path)
    reading = Reading(folder)
    reading.read_chosen(name)
    if not reading.code.imports:
        return reading, []
    reading.read_models_named_in(name)
    neighbours = os.listdir(folder)
    return reading, neighbours + read_imported(reading, [each for each in neighbours if each != name])


def _asked(text: str) -> Evidence:
    """Read the version that a user typed. "2.4" means any patch of it, and pip's ">=2.4,<2.7" is taken too."""
    plain = _PLAIN_VERSION.fullmatch(text.strip())
    if plain:
        specifier = f"=={plain[1]}" if plain[1].count(".") == 2 else f"=={plain[1]}.*"
    else:
        try:
            specifier = final_only(text)
        except InvalidSpecifier:
            specifier = ""
    if not specifier or not versions_in(specifier):
        message = _('The wizard knows no TensorFlow "{text}". Give a version such as 2.10, from {first} to {last}.')
        raise InputError(message.format(text=text, first=published()[0].version, last=published()[-1].version))
    return Evidence("tensorflow", "asked", specifier, text)
