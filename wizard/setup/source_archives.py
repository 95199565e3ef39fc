"""Reads what a package's source archive needs, without running any of it."""

import email
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from packaging.requirements import InvalidRequirement, Requirement

_TO_COMPILE = re.compile(r"(?!.*/(docs?|examples?|tests?)/).*\.(c|cc|cpp|cu|pyx|rs|f90)")
_COMPILING = re.compile(rb"(?i)extension|ext_modules|_ext\b|cffi|cython|make\b|rust|ccompiler|numpy\.distutils")
_CUT_VERSION = re.compile(r"[<>=][0-9.]*[0-9]\.(?:,|\s|$)")
_LARGEST_LIST = 1 << 20


@dataclass(frozen=True)
class SourceFacts:
    """What an archive says of itself."""

    requirements: tuple[str, ...] = ()
    is_plain_python: bool = False
    """False where it would need a compiler, or cannot be read."""
    is_malformed: bool = False
    """Whether uv would refuse its wheel for a requirement such as "opencv-python>=3.", even that of an extra."""


def read_source(path: str) -> SourceFacts:
    """Read a .tar.gz or a .zip. Nothing is unpacked."""
    try:
        if path.endswith(".zip"):
            with zipfile.ZipFile(path) as zipped:
                return _facts(zipped.namelist(), lambda name: zipped.open(name).read(_LARGEST_LIST))
        with tarfile.open(path) as tar:

            def read(name: str) -> bytes:
                member = tar.extractfile(name)
                return member.read(_LARGEST_LIST) if member else b""

            return _facts(tar.getnames(), read)
    except (tarfile.TarError, zipfile.BadZipFile, EOFError, KeyError):
        return SourceFacts()


def _facts(names: Sequence[str], read: Callable[[str], bytes]) -> SourceFacts:
    def topmost(ending: str) -> bytes:
        found = [name for name in names if name.endswith(ending)]
        return read(min(found, key=len)) if found else b""

    lines: list[str] = email.message_from_bytes(topmost("/PKG-INFO")).get_all("Requires-Dist", [])
    # Older archives have their requirements only in setuptools' own file.
    egg = topmost(".egg-info/requires.txt").decode(errors="replace")
    return SourceFacts(
        requirements=tuple(filter(_is_on_index, lines or _egg_requirements(egg))),
        is_plain_python=not any(map(_TO_COMPILE.fullmatch, names)) or _compiles_nothing(topmost("/setup.py")),
        is_malformed=bool(_CUT_VERSION.search(egg)),
    )


def _compiles_nothing(setup_py: bytes) -> bool:
    """Whether an archive's C files are only data, as Theano's are."""
    return b"packages" in setup_py and not _COMPILING.search(setup_py)


def _egg_requirements(text: str) -> Iterator[str]:
    """Read requires.txt, in which a heading [extra:marker] says when the lines below it apply."""
    extra = ""
    marker = ""
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.startswith("["):
            extra, _colon, marker = line.strip("[]").partition(":")
        elif not extra:
            yield f"{line} ; {marker}" if marker else line


def _is_on_index(line: str) -> bool:
    try:
        return Requirement(str(line)).url is None
    except InvalidRequirement:
        return False
