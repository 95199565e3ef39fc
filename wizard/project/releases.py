"""The TensorFlow versions that exist, and specifiers that name some of them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from packaging.specifiers import SpecifierSet
from packaging.version import Version as PackageVersion

from wizard.catalog.builds import last_of_tensorflow_1
from wizard.catalog.table import read_table
from wizard.versions import Version, parse, show


@dataclass(frozen=True)
class Published:
    """One row of tensorflow_versions.csv."""

    version: str
    date: str
    keras: str
    """The keras package that went with its release."""
    pythons: dict[str, tuple[str, ...]]
    """Those for which it has a wheel, on "linux" and on "windows"."""


@cache
def published() -> tuple[Published, ...]:
    """List every final version from 1.0 on, the oldest first."""
    return tuple(
        Published(
            row["version"], row["date"], row["keras"], {os: tuple(row[os].split()) for os in ("linux", "windows")}
        )
        for row in read_table("tensorflow_versions")
    )


@cache
def all_releases() -> tuple[Version, ...]:
    """List the releases, such as (2, 4), the oldest first."""
    return tuple(dict.fromkeys(parse(each.version)[:2] for each in published()))


@cache
def versions_in(specifier: str) -> tuple[str, ...]:
    """List the published versions that a specifier allows, the oldest first."""
    allowed = SpecifierSet(specifier)
    return tuple(text for text, version in _parsed_versions().items() if allowed.contains(version))


@cache
def releases_in(specifier: str) -> frozenset[Version]:
    """Give the releases of which a specifier allows some version."""
    return frozenset(parse(version)[:2] for version in versions_in(specifier))


def newest_release_on(day: str) -> str:
    """Give the newest release that was out on a day, such as "2.3". Empty for a day before the first."""
    return show(max((parse(each.version)[:2] for each in published() if each.date <= day), default=()))


def specifier_for(releases: Collection[Version]) -> str:
    """Write the specifier that allows exactly these releases. There must be at least one."""
    every = all_releases()
    first = min(releases)
    last = max(releases)
    if first == last != every[-1]:
        return f"=={show(first)}.*"
    parts = [f"!={show(each)}.*" for each in every if first < each < last and each not in releases]
    if first != every[0]:
        parts.insert(0, f">={show(first)}")
    if last != every[-1]:
        parts.append(f"<{show(every[every.index(last) + 1])}")
    return ",".join(parts)


def describe(specifier: str) -> str:
    """Write a specifier for people: "2.4.1", "1", "2.16+" or "1.13–2.4, 2.9"."""
    versions = versions_in(specifier)
    if len(versions) == 1:
        return versions[0]
    return describe_releases(releases_in(specifier)) or specifier.removeprefix("==")


def describe_releases(releases: Collection[Version]) -> str:
    """Write releases as runs, for people."""
    every = all_releases()
    if set(releases) == {each for each in every if each <= last_of_tensorflow_1()}:
        return "1"
    runs = [list(run) for present, run in groupby(every, key=releases.__contains__) if present]
    return ", ".join(map(_describe_run, runs))


def _describe_run(run: list[Version]) -> str:
    if len(run) == 1:
        return show(run[0])
    if run[-1] == all_releases()[-1]:
        return f"{show(run[0])}+"
    return f"{show(run[0])}–{show(run[-1])}"


@cache
def _parsed_versions() -> dict[str, PackageVersion]:
    return {each.version: PackageVersion(each.version) for each in published()}
