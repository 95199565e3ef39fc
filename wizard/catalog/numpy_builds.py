"""Which TensorFlows and usual compiled packages work only with NumPy 1, or only with 2. Most do not declare it."""

from collections.abc import Mapping
from functools import cache

from wizard.catalog.builds import builds
from wizard.catalog.table import read_table
from wizard.versions import Version, below, parse, show

NUMPY_1 = "numpy<2"


def built_for_numpy_1(versions: Mapping[str, str]) -> list[str]:
    """Name, with its version, each of these packages that cannot be imported beside NumPy 2."""
    return [f"{name} {versions[name]}" for name in updates_for_numpy_2(versions)]


def updates_for_numpy_2(versions: Mapping[str, str]) -> dict[str, str]:
    """Give, for each of those by name, the requirement for a version that can."""
    firsts = _first_for_numpy_2().items()
    return {name: f"{name}>={show(first)}" for name, first in firsts if below(parse(versions.get(name)), first)}


def needs_numpy_2(release: Version) -> bool:
    """Whether this TensorFlow crashes beside NumPy 1. False for an unknown release."""
    return release[:2] > last_with_numpy_1()


@cache
def last_with_numpy_1() -> Version:
    """Give the last release of TensorFlow that runs beside NumPy 1."""
    return max(build.release for build in builds("linux") if not build.numpy_from)


@cache
def last_without_numpy_2() -> Version:
    """Give the last release of TensorFlow that cannot have NumPy 2."""
    return max(build.release for build in builds("linux") if build.numpy_below == (2,))


@cache
def _first_for_numpy_2() -> dict[str, Version]:
    return {row["package"]: parse(row["first_for_numpy_2"]) for row in read_table("built_on_numpy")}
