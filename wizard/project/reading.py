"""Opens a project's files, and hands each to the reader for its kind."""

import os
import posixpath
import re
import stat
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from wizard.decoding import decoded
from wizard.errors import InputError
from wizard.i18n import _
from wizard.project import (
    commands,
    environment_files,
    github,
    locks,
    notebooks,
    pickles,
    pyproject,
    saved_models,
    setup_files,
)
from wizard.project.code import Code
from wizard.project.kinds import (
    FileKind,
    is_conda_environment,
    is_side_file,
    kind_by_content,
    kind_by_name,
    lists_tensorflow,
)
from wizard.project.model import Place, Unread
from wizard.project.named_models import named_models
from wizard.project.notes import Include, Notes
from wizard.project.python_2 import first_old_line
from wizard.project.python_312 import FIRST_WITH_FREE_F_STRINGS, first_new_line
from wizard.project.requirements import read_requirements
from wizard.project.walk import is_online_only
from wizard.versions import show

MOST_BYTES = 5 * 10**6
MOST_NOTEBOOK_BYTES = 100 * 10**6
"""A notebook holds its pictures."""
MOST_FILES = 20_000
_MOST_GUESSED_BYTES = 100_000
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_MOST_OF_KIND: dict[FileKind, int] = {
    "text": 40,
    "yaml": 200,
    "instructions": 40,
    "hdf5": 12,
    "keras": 12,
    "pickle": 12,
}
"""There may be thousands of these among a project's data, and those nearest the top say enough."""


def _read_python_version(notes: Notes) -> None:
    version = re.search(r"^(?:c?python[-@]?)?([23]\.[0-9][0-9.]*)", notes.text, re.MULTILINE)
    if version:
        notes.add_python(version[1], "pin", notes.place_of(version[0]))


_TEXT_READERS: dict[FileKind, Callable[[Notes], None]] = {
    "toml-lock": locks.read_toml_lock,
    "pipfile-lock": locks.read_pipfile_lock,
    "yaml-lock": locks.read_yaml_lock,
    "exported-lock": locks.read_exported_lock,
    "pyproject": pyproject.read_pyproject,
    "pipfile": pyproject.read_pipfile,
    "pixi": pyproject.read_pixi,
    "requirements": read_requirements,
    "constraints": read_requirements,
    "text": read_requirements,
    "setup.py": setup_files.read_setup_py,
    "setup.cfg": setup_files.read_setup_cfg,
    "yaml": environment_files.read_environment,
    "python-version": _read_python_version,
    "submodules": github.read_submodules,
    "instructions": commands.read_instructions,
}
_MODEL_READERS: dict[FileKind, Callable[[Notes, str], None]] = {
    "hdf5": saved_models.read_hdf5,
    "keras": saved_models.read_keras_archive,
    "saved-model": saved_models.read_saved_model,
    "pickle": pickles.read_pickle,
}


class _TooLarge(Exception):
    """A file is larger than any of its kind should be."""


class Reading:
    """The notes on every file that has been read in one folder."""

    def __init__(self, root: str, local_only: bool = False) -> None:
        self.root = root
        self._local_only = local_only
        self.notes: list[tuple[FileKind, Notes]] = []
        self.code = Code()
        self.python_2: Place | None = None
        self.unread: list[Unread] = []

    def read_all(self, files: list[str]) -> None:
        counts: Counter[FileKind] = Counter()
        for file in files:
            kind = kind_by_name(file)
            if kind is None:
                continue
            counts[kind] += 1
            if len(self.notes) >= MOST_FILES:
                self.unread.append(Unread(Place(file), "too-many"))
                return
            if counts[kind] <= _MOST_OF_KIND.get(kind, MOST_FILES):
                self._read(file, kind)

    def read_chosen(self, file: str) -> None:
        """Read the one file that the user chose, whatever its name."""
        kind = kind_by_name(file)
        self._read(file, None if kind in ("text", "constraints") else kind, chosen=True)

    def read_models_named_in(self, file: str) -> None:
        """Read the saved models that a script or notebook names. It has been read already, so it can be opened."""
        source = self._bytes(file, MOST_NOTEBOOK_BYTES).decode("utf-8", "replace")
        self.read_all(named_models(self.root, source))

    def read_if_for_tensorflow(self, file: str) -> None:
        """Read a requirements file, unless it names neither TensorFlow nor Keras."""
        self._read(file, "text")

    def read_for_names(self, file: str) -> None:
        """Read a list or instructions only for the names of packages. It may be for another part of the project."""
        other = Reading(self.root, self._local_only)
        other.read_all([file])
        named = [package for _kind, notes in other.notes for package in (*notes.mentioned, *notes.packages)]
        sources = [source for _kind, notes in other.notes for source in (*notes.mentioned_sources, *notes.sources)]
        if named or sources:
            on_index = [each for each in named if not each.url]
            self.notes.append(("instructions", Notes(file, mentioned=on_index, mentioned_sources=sources)))

    def _read(self, file: str, kind: FileKind | None, chosen: bool = False) -> None:
        """Read one file. A problem is noted, unless the file was only suspected of listing packages."""
        notes = Notes(file)
        is_guess = kind in ("text", "yaml", "instructions") and not chosen
        try:
            kind = kind or kind_by_content(self._text(file))
            if kind in _TEXT_READERS:
                notes.text = self._text(file, _MOST_GUESSED_BYTES if is_guess else MOST_BYTES)
                if chosen and not notes.text.strip():
                    raise ValueError("empty")
            if is_guess and not _is_worth_reading(kind, notes.text):
                return
            self._take_notes(notes, kind)
        except (OSError, _TooLarge, InputError, ValueError, SyntaxError, RecursionError) as error:
            if notes.text or not is_guess:
                self.unread.append(_unread(file, error))
            return
        self._follow_includes(notes, {file})
        self.notes.append((kind, notes))

    def _take_notes(self, notes: Notes, kind: FileKind) -> None:
        if kind in _MODEL_READERS:
            _MODEL_READERS[kind](notes, self._regular_file(notes.file))
        elif kind == "notebook":
            notebooks.read_notebook(notes, self._bytes(notes.file, MOST_NOTEBOOK_BYTES), self.code)
        elif kind == "code":
            source = _source_text(self._bytes(notes.file, MOST_BYTES))
            self.code.read(source, lambda line: Place(notes.file, line))
            if not (self.python_2 or is_side_file(notes.file)) and (line := first_old_line(source)):
                self.python_2 = Place(notes.file, line)
            if not is_side_file(notes.file) and (line := first_new_line(source)):
                notes.add_limit(
                    "python", "code", f">={show(FIRST_WITH_FREE_F_STRINGS)}", "f-string", Place(notes.file, line)
                )
            if "!pip" in source or "%tensorflow_version" in source:
                notebooks.add_shell_lines(notes, source)
        else:
            _TEXT_READERS[kind](notes)
        if kind == "constraints":
            notes.constraints = notes.packages
            notes.packages = []

    def _regular_file(self, file: str, most_bytes: float = float("inf")) -> str:
        """Give a file's full path. Raises for one that is too large, and for a pipe, on which a read would hang."""
        path = os.path.join(self.root, file)
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise ValueError(file)
        if self._local_only and is_online_only(status):
            raise OSError(None, _("It is kept online only."), path)
        if status.st_size > most_bytes:
            raise _TooLarge(f"{status.st_size / 10**6:.0f}")
        return path

    def _bytes(self, file: str, most_bytes: int) -> bytes:
        with open(self._regular_file(file, most_bytes), "rb", buffering=0) as opened:
            return opened.read()

    def _text(self, file: str, most_bytes: int = MOST_BYTES) -> str:
        """Read a list of packages, without the code fences of one that was copied from a web page."""
        text = decoded(self._bytes(file, most_bytes))
        text = text.replace("\0", "")  # the lines that PowerShell's >> appends have one after each letter
        return _CODE_FENCE.sub("", _with_plain_spaces(text))

    def _follow_includes(self, notes: Notes, seen: set[str]) -> None:
        """Add the lines of the files that these notes name. `seen` keeps a loop from going round."""
        for include in notes.includes:
            if "://" in include.path:
                notes.add_source("url", include.path, include.place)
                continue
            file = posixpath.normpath(posixpath.join(posixpath.dirname(notes.file), include.path.replace("\\", "/")))
            if file not in seen:
                seen.add(file)
                self._include(notes, include, file, seen)

    def _include(self, notes: Notes, include: Include, file: str, seen: set[str]) -> None:
        try:
            inner = Notes(file, self._text(file))
        except FileNotFoundError:
            notes.cannot_read(include.place, "missing", include.path)
            return
        except (OSError, _TooLarge, InputError, ValueError) as error:
            notes.unread.append(_unread(file, error))
            return
        read_requirements(inner)
        self._follow_includes(inner, seen)
        if include.is_constraint:
            notes.constraints += inner.packages
        else:
            notes.packages += [replace(each, optional=include.optional) for each in inner.packages]
        notes.constraints += inner.constraints
        notes.sources += inner.sources
        notes.unread += inner.unread


def _source_text(data: bytes) -> str:
    """Read Python source as the language defines it. Other encodings differ only in comments and strings."""
    if b"\0" in data:
        raise UnicodeError("Python refuses such a file too")
    return _with_plain_spaces(data.decode("utf-8-sig", "replace"))


def _with_plain_spaces(text: str) -> str:
    """Replace the invisible characters of text from a web page, and the line ends of other systems."""
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    text = text.replace("\N{ZERO WIDTH SPACE}", "")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _is_worth_reading(kind: FileKind, text: str) -> bool:
    if kind == "yaml":
        return is_conda_environment(text) and bool(re.search(r"python|pip|tensorflow|keras", text))
    if kind == "text":
        return lists_tensorflow(text)
    lowered = text.lower()
    return any(sign in lowered for sign in ("tensorflow", "pip install", "github.com"))


def _unread(file: str, error: Exception) -> Unread:
    if isinstance(error, _TooLarge):
        return Unread(Place(file), "too-large", str(error))
    if isinstance(error, OSError):
        return Unread(Place(file), "unreadable", error.strerror or "")
    if isinstance(error, UnicodeError):
        return Unread(Place(file), "not-utf-8")
    line = re.search(r"\bline:? ([0-9]+)", str(error))
    return Unread(Place(file, int(line[1]) if line else 0), "malformed")
