"""Takes from conda-forge the few well-known packages that the index has only as a source to compile."""

import asyncio
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from packaging.specifiers import SpecifierSet

from wizard.catalog.pins import Pin
from wizard.catalog.recipes import OLDEST_GLIBC
from wizard.errors import DownloadFailed
from wizard.i18n import N_, Text
from wizard.setup.availability import Offer
from wizard.setup.giving_way import left_out_words, replaced_words
from wizard.setup.index import Index
from wizard.setup.problem import Problem, Wanted
from wizard.setup.sources import Sources
from wizard.versions import Version, show

if TYPE_CHECKING:
    from rattler import RepoDataRecord, SparseRepoData

_USERS = {"crcmod": (), "dlib": ("face-recognition",), "gdal": (), "mpi4py": (), "pyaudio": ()}
"""Each has the same name on both, and is given with the packages that need it."""
_WHEEL_LACKS_LIBRARY = ("mpi4py",)
"""Their wheels look for a library on the system, which a PC seldom has."""
_FROM_INDEX = ("numpy", "setuptools")
"""All that they need of Python's packages."""
_OTHER_INTERPRETER = re.compile(r"python_abi .*(_pp\d+|_cp\d+t|_native)")
"""PyPy, free-threaded Python and GraalPy."""
_SMALL_BLAS = "libblas * *openblas"
"""Windows would get MKL, which is ten times as large, and brings a second OpenMP."""


def only_to_compile(index: Index, problem: Problem) -> list[Wanted]:
    """List those that the project needs, and of which no version has a usable wheel for this Python and system."""
    wanted = {each.name: each for each in problem.wanted if not each.is_constraint}
    needed = (name for name, users in _USERS.items() if not wanted.keys().isdisjoint((name, *users)))
    return [wanted.get(name, Wanted(name)) for name in needed if not _has_usable_wheel(index, problem, name)]


def _has_usable_wheel(index: Index, problem: Problem, name: str) -> bool:
    return name not in _WHEEL_LACKS_LIBRARY and bool(Offer.of(index.files(name), "", problem.platform).wheels)


def needs_own_cxx_library(pins: Sequence[Pin]) -> bool:
    """Whether an environment has one of these builds, together with conda-forge's libstdc++."""
    names = {pin.name for pin in pins if pin.subdir}
    return "libstdcxx" in names and not names.isdisjoint(_USERS)


class CondaBuilds:
    """The search for builds that fit an environment. `present` are its conda packages, and `versions` its wheels'."""

    def __init__(self, present: Sequence[Pin], versions: Mapping[str, str], glibc: Version) -> None:
        self._present = [pin for pin in present if pin.subdir]
        self._python = next(pin for pin in self._present if pin.name == "python")
        # Many builds say only through python_abi which Python they are for.
        self._versions = {**versions, "python": self._python.version, "python_abi": self._python.version}
        self._glibc = glibc or OLDEST_GLIBC
        self.pins: list[Pin] = []
        self.cautions: list[Text] = []

    def look_up(self, sources: Sources, wanted: Sequence[Wanted], between_chunks: Callable[[], None]) -> None:
        """Pin each package and its libraries. One that cannot be had is left out, and stops nothing."""
        try:
            with sources.conda_index(self._python.subdir, between_chunks) as index:
                for each in wanted:
                    self._add(index, each)
        except DownloadFailed as failure:
            self.cautions += [left_out_words(each, str(failure)) for each in wanted]

    def _add(self, index: "SparseRepoData", wanted: Wanted) -> None:
        builds = [each for each in index.load_records(wanted.name) if each.sha256 and self._fits(each)]
        builds.sort(key=lambda each: (_is_asked_for(each, wanted), each.version, each.build_number), reverse=True)
        for build in builds:
            libraries = self._libraries(index, build)
            if libraries is not None:
                self.pins += map(self._pin, (build, *libraries))
                self.cautions += _other_version(wanted, build)
                return
        words = N_("It needs a compiler, and conda-forge has no build of it that fits this environment.")
        if wanted.name in _WHEEL_LACKS_LIBRARY:
            words = N_("It needs a system library, and conda-forge has no build of it that fits this environment.")
        self.cautions.append(left_out_words(wanted, Text(words)))

    def _fits(self, build: "RepoDataRecord") -> bool:
        """Whether it is for this Python and NumPy, and needs no CUDA of its own."""
        import rattler

        for name, _space, limit in (each.partition(" ") for each in build.depends):
            if name.startswith(("cud", "__cuda")):
                return False
            if name in ("python", "python_abi", *_FROM_INDEX) and limit and name in self._versions:
                allowed = rattler.VersionSpec(limit.split()[0])
                if not allowed.matches(rattler.Version(self._versions[name])):
                    return False
        return not any(map(_OTHER_INTERPRETER.fullmatch, build.depends))

    def _libraries(self, index: "SparseRepoData", build: "RepoDataRecord") -> "list[RepoDataRecord] | None":
        """List what must be added for a build; None where that would change a package which is there."""
        import rattler
        from rattler.exceptions import SolverError

        held = {pin.name: pin.version for pin in (*self._present, *self.pins)}
        supplied = ["python", "python_abi", *_FROM_INDEX]
        # Given as text, they would be read strictly, and a bare version such as "geos 3.9.1" refused.
        specs = [rattler.MatchSpec(each) for each in build.depends if each.split()[0] not in supplied]
        constraints = [_SMALL_BLAS, *(f"{name} =={version}" for name, version in held.items())]
        system = [
            rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0"))
            for name, version in (*self._system(), *self._taken_as_present(held).items())
        ]
        solving = rattler.solve_with_sparse_repodata(specs, [index], virtual_packages=system, constraints=constraints)
        try:
            return [each for each in asyncio.run(solving) if each.name.normalized not in held]
        except SolverError:
            return None

    def _system(self) -> Iterator[tuple[str, str]]:
        if self._python.subdir == "win-64":
            yield "__win", "10"
        else:
            yield from (("__unix", "0"), ("__linux", "3.10"), ("__glibc", show(self._glibc)))

    def _taken_as_present(self, held: Mapping[str, str]) -> dict[str, str]:
        """Give the versions of the packages that the solver must not look for."""
        noarch = {pin.name: pin.version for pin in self._present if pin.subdir == "noarch"}  # that index is not read
        # An old sqlite would overwrite the library that libsqlite has brought.
        sqlite = {"sqlite": held["libsqlite"]} if "libsqlite" in held else {}
        return noarch | sqlite

    def _pin(self, record: "RepoDataRecord") -> Pin:
        sha256 = (record.sha256 or b"").hex()
        named = replace(self._python, name=record.name.normalized, version=str(record.version))
        return replace(named, file=record.file_name, sha256=sha256, size=record.size or 0)


def _is_asked_for(build: "RepoDataRecord", wanted: Wanted) -> bool:
    return SpecifierSet(wanted.specifier).contains(str(build.version))


def _other_version(wanted: Wanted, build: "RepoDataRecord") -> Iterator[Text]:
    if not _is_asked_for(build, wanted):
        reason = Text(N_("conda-forge has no build of that version which fits this environment."))
        yield replaced_words(wanted, str(build.version), reason)
