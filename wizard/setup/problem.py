"""Packages to fit around one TensorFlow, and the error for those that do not fit."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from packaging.utils import canonicalize_name
from packaging.version import Version as Release

from wizard.catalog.pins import Pin
from wizard.errors import SetupError
from wizard.i18n import Words, _
from wizard.setup.conflicts import Conflict
from wizard.setup.index import Platform
from wizard.versions import parse, show

BUILD_TOOLS = ("pip", "setuptools", "wheel")
FIRST_SETUPTOOLS_FOR_UV = (40, 8)
"""uv builds through setuptools' backend for plain setup.py files. TensorFlow 1.9 to 1.11 demand one from before it."""
_FIRST_SETUPTOOLS_FOR_PYTHON = {(3, 12): "66.1", (3, 9): "50"}
"""Those Pythons have dropped what an earlier one may import."""


@dataclass(frozen=True)
class Wanted:
    """A package that a project or the user asks for."""

    name: str
    specifier: str = ""
    extras: tuple[str, ...] = ()
    place: Words = ""
    """Where the project says so."""
    is_constraint: bool = False
    """Whether it holds only if something else needs the package."""
    is_imported: bool = False
    """Whether the project's own code calls it."""
    is_listed: bool = True
    """Whether someone named it. One that the wizard only inferred from the code is left out sooner than stop."""

    @property
    def requirement(self) -> str:
        extras = f"[{','.join(self.extras)}]" if self.extras else ""
        return self.name + extras + self.specifier

    @property
    def exact_version(self) -> Release | None:
        exact = re.fullmatch(r"==([0-9]+(?:\.[0-9]+)*)(?:\.\*)?", self.specifier)
        return Release(exact[1]) if exact else None

    def without_extra(self, extra: str) -> "Wanted":
        """The same wish without one extra, which is named as uv writes it."""
        return replace(self, extras=tuple(each for each in self.extras if canonicalize_name(each) != extra))


@dataclass(frozen=True)
class Problem:
    """Packages to fit around one TensorFlow."""

    platform: Platform
    package: str
    version: str
    day: str
    """As YYYY-MM-DD; empty for today."""
    wanted: tuple[Wanted, ...]
    limits: tuple[str, ...]
    """What TensorFlow needs, beyond what its own metadata says."""
    kept: Mapping[str, str] = field(default_factory=dict)
    """Versions that are known to work here. They stay where they fit, whatever their day."""
    kept_sources: tuple[Pin, ...] = ()
    """Those of them that have no wheel."""
    may_give_way: bool = True
    """Whether a wanted version that cannot work is replaced, and a package that cannot be had is left out."""
    is_frozen: bool = False
    """Whether `pip freeze` wrote the list. Old pips installed versions that rule each other out, so one gives way."""
    supplied: tuple[str, ...] = ()
    """Packages that come from elsewhere, whatever asks for them."""
    installed: Collection[str] = ()
    """The names of those that the environment has already."""
    is_from_old_pip: bool = False
    """Whether the list is of the time when pip did not refuse two pins that rule each other out."""
    is_in_tf1_mode: bool = False
    """Whether the packages are for TensorFlow 1, for which this TensorFlow stands in."""


class DoNotFit(SetupError):
    """The packages cannot be installed together with this TensorFlow. The message is for the user."""


class Unsolvable(SetupError):
    """No step is left. The caller knows who asked for what, and so words the way out."""

    def __init__(self, conflict: Conflict, culprits: Sequence[Wanted], limits: Sequence[str]) -> None:
        super().__init__(", ".join(each.requirement for each in culprits))
        self.conflict = conflict
        self.culprits = culprits
        """The wanted packages that take part."""
        self.limits = limits
        """The limits that do."""

    def reasons(self) -> Iterator[str]:
        for each in self.conflict.dependencies[-4:]:
            yield _("{package} needs {requirement}.").format(package=each.package, requirement=each.needs)


def builder_for(problem: Problem) -> str:
    """Give the setuptools that builds the sources. Where TensorFlow holds it back, pip drives it in place of uv."""
    kept = problem.kept.get("setuptools")
    if kept and parse(kept) < FIRST_SETUPTOOLS_FOR_UV:
        return "setuptools"
    python = parse(problem.platform.python)
    firsts = (first for since, first in _FIRST_SETUPTOOLS_FOR_PYTHON.items() if python >= since)
    return f"setuptools>={next(firsts, show(FIRST_SETUPTOOLS_FOR_UV))}"
