"""The packages that one search may build from their source, and what those sources need."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from wizard.catalog.pins import Pin
from wizard.setup.availability import Offer
from wizard.setup.index import IndexFile
from wizard.setup.quirks import OPTIONAL_C
from wizard.setup.solver import Solver
from wizard.setup.source_archives import SourceFacts, read_source


class PlainSources:
    """The sources that compile nothing. uv is told their needs, since it would run them to find those out.

    `offer` gives a package's files within a specifier.
    """

    def __init__(self, solver: Solver, offer: Callable[[str, str], Offer]) -> None:
        self._solver = solver
        self._offer = offer
        self._facts: dict[str, SourceFacts] = {}
        self._malformed: list[str] = []
        self._held: dict[str, str] = {}
        """The requirement that keeps each package at one source; empty once that has not helped."""
        self.needs: dict[str, tuple[str, ...]] = {}
        """By the name of each package that needs no wheel."""

    def constraints(self) -> Iterator[str]:
        yield from self._malformed
        yield from filter(None, self._held.values())

    def keep(self, pin: Pin) -> None:
        """Allow a source that is known to build."""
        self.needs[pin.name] = self._read(pin).requirements

    def allow(self, name: str, archive: IndexFile) -> bool:
        """Allow a source, unless it would need a compiler."""
        facts = self._facts_of(name, archive)
        if facts.is_plain_python:
            self.needs[name] = facts.requirements
        return facts.is_plain_python

    def hold(self, name: str, archive: IndexFile) -> bool:
        """Allow a source and no later version. False where that cannot be done, or has been tried."""
        if name in self._held or not self.allow(name, archive):
            return False
        self._held[name] = f"{name}<={archive.version}"
        return True

    def let_go(self, name: str) -> bool:
        """Allow the later versions again. False where the package is not held."""
        was_held = bool(self._held.get(name))
        if was_held:
            self._held[name] = ""
        return was_held

    def learn(self, versions: Mapping[str, str]) -> bool:
        """Read what the chosen sources need. True if uv was told otherwise, and must be asked again."""
        before = dict(self.needs)
        for name in before.keys() & versions.keys():
            archive = self._offer(name, f"=={versions[name]}").source_as_of("")
            if archive:
                facts = self._facts_of(name, archive)
                self.needs[name] = facts.requirements
                if facts.is_malformed:
                    self._malformed.append(f"{name}!={versions[name]}")
                    return True
        return self.needs != before

    def _facts_of(self, name: str, archive: IndexFile) -> SourceFacts:
        return self._read(Pin("tensorflow", name, str(archive.version), archive.file, archive.sha256, archive.size))

    def _read(self, pin: Pin) -> SourceFacts:
        if pin.file not in self._facts:
            (path,) = self._solver.download([pin])
            facts = read_source(path)
            self._facts[pin.file] = replace(facts, is_plain_python=facts.is_plain_python or pin.name in OPTIONAL_C)
        return self._facts[pin.file]
