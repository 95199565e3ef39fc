"""Weighs the evidence, and gives the versions of TensorFlow and Python that it allows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Literal, get_args

from packaging.markers import Marker

from wizard.project.model import Evidence, Kind, Option
from wizard.project.releases import published, releases_in, versions_in
from wizard.project.specifiers import overlap
from wizard.versions import Version, parse

System = Literal["windows", "linux"]
Pair = tuple[str, str]
"""A version of TensorFlow, and a Python."""

_NEWEST_PREFERRED_PYTHON = (3, 11)
"""Newer ones have dropped modules that older projects import."""
_PLATFORMS = {
    "windows": {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt", "platform_machine": "AMD64"},
    "linux": {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix", "platform_machine": "x86_64"},
}


def weigh(evidence: Sequence[Evidence]) -> tuple[tuple[Option, ...], tuple[Evidence, ...]]:
    """Give the options, and the evidence that matters with the overruled marked.

    The strongest evidence is applied first. A piece that would leave no version is overruled.
    """
    ranked = _ranked(evidence)
    options: list[Option] = []
    overruled: set[Evidence] = set()
    narrowing: set[Evidence] = set()
    for system in get_args(System):
        pairs = _all_pairs()
        for each in ranked:
            if each.kind == "hint":
                continue
            left = [pair for pair in pairs if _allows(each, system, pair)]
            if len(left) < len(pairs):
                narrowing.add(each)
            if left or _names_no_version(each):
                pairs = left
            else:
                overruled.add(each)
        options += _options(system, pairs, [each for each in ranked if each.kind == "hint"])
    telling = [each for each in ranked if each in narrowing or each.kind not in ("code", "companion")]
    return tuple(options), tuple(replace(each, overruled=each in overruled) for each in telling)


@cache
def applies(marker: str, system: System, python: str) -> bool:
    """Whether a requirement's marker holds on a PC. One that cannot be judged counts as holding."""
    if not marker:
        return True
    environment = {
        **_PLATFORMS[system],
        "python_version": python,
        "python_full_version": f"{python}.99",
        "implementation_name": "cpython",
        "platform_python_implementation": "CPython",
    }
    try:
        return Marker(marker).evaluate(environment)
    except (ValueError, KeyError):
        return True


def applies_to_a_pc(marker: str) -> bool:
    """Whether a marker holds on some Windows or Linux PC, unlike one for macOS."""
    return any(applies(marker, system, python) for system in get_args(System) for python in _all_pythons())


def _ranked(evidence: Sequence[Evidence]) -> list[Evidence]:
    """Sort the evidence by strength, with repeats counted and dropped."""
    relevant = [each for each in evidence if applies_to_a_pc(each.marker)]
    # An example's or an extra's pin counts only where the project itself pins nothing.
    pinned = {each.subject for each in relevant if each.kind == "pin"}
    relevant = [each for each in relevant if each.kind != "optional" or each.subject not in pinned]
    code = [releases_in(each.specifier) for each in relevant if each.kind == "code" and each.subject == "tensorflow"]
    relevant.sort(key=lambda each: (*_strength(each), _goes_against(each, code)))
    distinct: dict[tuple[str, ...], Evidence] = {}
    for each in relevant:
        key = (each.subject, each.kind, each.specifier, each.marker)
        first = distinct.setdefault(key, each)
        if first.place.file != each.place.file:
            distinct[key] = replace(first, files=first.files + 1)
    return list(distinct.values())


def _strength(evidence: Evidence) -> tuple[bool, bool, int]:
    """Rank evidence. A pinned Python gives way to the code, since another Python seldom breaks a program."""
    is_weak = evidence.kind in ("optional", "hint")
    return is_weak, evidence.subject == "python", get_args(Kind).index(evidence.kind)


def _goes_against(evidence: Evidence, code: Sequence[frozenset[Version]]) -> bool:
    """Whether it is a pin that the code rules out. Where two lists disagree, that one has been left behind."""
    if evidence.kind != "pin" or evidence.subject != "tensorflow":
        return False
    pinned = releases_in(evidence.specifier)
    return bool(pinned) and any(pinned.isdisjoint(each) for each in code)


def _names_no_version(evidence: Evidence) -> bool:
    """Whether it pins a TensorFlow that is not in the tables. No other version may quietly take its place."""
    return evidence.subject == "tensorflow" and evidence.kind == "pin" and not releases_in(evidence.specifier)


def _allows(evidence: Evidence, system: System, pair: Pair) -> bool:
    tensorflow, python = pair
    if not applies(evidence.marker, system, python):
        return True
    if evidence.subject == "python":
        return _allows_python(evidence.specifier, python)
    return tensorflow in _version_set(evidence.specifier)


@cache
def _allows_python(specifier: str, python: str) -> bool:
    return overlap(specifier, f"=={python}.*")


@cache
def _version_set(specifier: str) -> frozenset[str]:
    return frozenset(versions_in(specifier))


def _all_pairs() -> list[Pair]:
    return [
        (each.version, python) for each in published() for python in {*each.pythons["linux"], *each.pythons["windows"]}
    ]


@cache
def _all_pythons() -> frozenset[str]:
    return frozenset(python for _tensorflow, python in _all_pairs())


def _options(system: System, pairs: list[Pair], hints: list[Evidence]) -> Iterator[Option]:
    """Give the newest allowed patch of each release that has a wheel on this system."""
    allowed = set(pairs)
    hinted = [each.specifier for each in hints if each.subject == "python"]

    def preference(python: str) -> tuple[bool, bool, int]:
        version = parse(python)
        was_used = version >= (3, 7) and any(_allows_python(specifier, python) for specifier in hinted)
        return not was_used, version > _NEWEST_PREFERRED_PYTHON, abs(version[1] - _NEWEST_PREFERRED_PYTHON[1])

    done: set[Version] = set()
    for each in reversed(published()):
        pythons = [python for python in each.pythons[system] if (each.version, python) in allowed]
        option = Option(system, each.version, tuple(sorted(pythons, key=preference)))
        if pythons and option.release not in done:
            done.add(option.release)
            yield option
