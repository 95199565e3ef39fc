"""Reads conda's way of naming a package, as in "conda-forge::tensorflow-gpu=2.4=py38h_0"."""

import re

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from wizard.project.model import Package, Place
from wizard.project.notes import Notes
from wizard.project.specifiers import either, narrowed

PACKAGE_ADDRESS = re.compile(r"\w+://\S*/([^/]+)-([^-/]+)-([^-/]+)\.(?:conda|tar\.bz2)(?:#\S*)?")
_SPEC = re.compile(r"(?:\S+::)?(\w[\w.-]*)\s*(.*)")
_BUILD = re.compile(r"(?<=[\w*])(?:=|\s+)(?![<>=!|,\s])(\S+)$")
_CLAUSE = re.compile(r"([<>!~=]*)\s*([0-9][\w.+!]*?)(\.?\*)?")
_USUAL_CHANNELS = ("conda-forge", "defaults", "nodefaults", "anaconda", "main")
_NAMES_ON_INDEX = {
    "opencv": "opencv-python",
    "py-opencv": "opencv-python",
    "pytorch": "torch",
    "pytables": "tables",
    "matplotlib-base": "matplotlib",
    "py-xgboost": "xgboost",
    "python-graphviz": "graphviz",
    "python-sounddevice": "sounddevice",
    "keras-gpu": "keras",
    "keras-base": "keras",
    "msgpack-python": "msgpack",
}


def add_spec(notes: Notes, spec: str, place: Place, optional: bool = False) -> None:
    package = read_spec(notes, spec, place, optional)
    if package:
        notes.packages.append(package)


def read_spec(notes: Notes, spec: str, place: Place, optional: bool = False) -> Package | None:
    """Parse a spec or a package's address. None where it cannot be read, which is noted."""
    address = PACKAGE_ADDRESS.fullmatch(spec)
    match = _SPEC.fullmatch(f"{address[1]}={address[2]}={address[3]}" if address else narrowed(spec).strip())
    if not match:
        notes.cannot_read(place)
        return None
    name = canonicalize_name(match[1])
    build = _BUILD.search(match[2])
    versions = match[2][: build.start()] if build else match[2]
    specifier = either([_specifier(each) for each in versions.split("|")])
    if build and build[1] == "pypi_0":  # pip installed it
        return Package(name, specifier, place, optional=optional)
    return Package(_NAMES_ON_INDEX.get(name, name), specifier, place, origin="conda", optional=optional)


def add_channel(notes: Notes, channel: str, place: Place) -> None:
    if channel not in _USUAL_CHANNELS:
        notes.add_source("channel", channel, place)


def _specifier(versions: str) -> str:
    """Write conda's versions as pip's. Empty where pip has no such version, as for "2023c"."""
    clauses = []
    for clause in versions.split(","):
        match = _CLAUSE.fullmatch(clause.strip())
        if not match:
            continue
        operator, version, star = match.groups()
        if operator in ("", "="):
            is_whole = version.count(".") >= 2 and not star
            clauses.append(f"=={version}" if is_whole else f"=={version}.*")
        elif star and operator in ("==", "!="):
            clauses.append(f"{operator}{version}.*")
        else:
            clauses.append(operator + version)
    try:
        return str(SpecifierSet(",".join(clauses)))
    except InvalidSpecifier:
        return ""
