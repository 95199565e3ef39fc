"""Reads Python code for what it needs of packages other than TensorFlow, beyond their being there."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import NamedTuple

from packaging.requirements import Requirement

from wizard.catalog.package_names import Need, needs_by_name
from wizard.project.code_text import attribute_pattern, is_guarded, without_comments_and_strings
from wizard.project.kinds import is_side_file
from wizard.project.model import Evidence, Package, Place
from wizard.project.package_idioms import COMMANDS, IDIOMS, IN_STRINGS
from wizard.project.specifiers import overlap

_MOST_IN_FILE = 20


class Imported(NamedTuple):
    """One name of an import statement, with the variable that it sets and what that variable stands for."""

    name: str
    alias: str
    target: str
    place: Place


class _Use(NamedTuple):
    text: str
    place: Place
    module: str
    """What the project must import from outside for it to count. It may have a module of that name itself.

    Empty for a command.
    """


@dataclass
class PackageUses:
    """The first use of each need in a project's code."""

    _first: dict[Need, _Use] = field(default_factory=dict)

    def read(self, source: str, imported: Sequence[Imported], place_of_line: Callable[[int], Place]) -> None:
        """Add one file's code, given what it imports."""
        if is_side_file(place_of_line(1).file):
            return
        for each in imported:
            for name, need in _needs_of(each.name):
                self._first.setdefault(need, _Use(name, each.place, name.partition(".")[0]))
        self._add_named_in_strings(source, place_of_line)
        self.read_commands(source, place_of_line)
        variables = {each.alias: each.target for each in imported}
        # Cleaning takes most of the time, and is needed only where there may be something new.
        if all(need in self._first for need, *_rest in _found(source, variables)):
            return
        text = "\n" + without_comments_and_strings(source)
        for need, name, position, module in _found(text, variables):
            if need not in self._first and not is_guarded(text, position):
                self._first[need] = _Use(name, place_of_line(text.count("\n", 0, position)), module)

    def read_commands(self, source: str, place_of_line: Callable[[int], Place]) -> None:
        """Add the packages whose commands a script starts, or a notebook in its ! and % lines."""
        if is_side_file(place_of_line(1).file):
            return
        for requirement, pattern in COMMANDS.items():
            for match in islice(pattern.finditer(source), _MOST_IN_FILE):
                before = source[: match.start()]
                if not before.rpartition("\n")[2].lstrip().startswith("#"):
                    use = _Use(match[0][-40:], place_of_line(before.count("\n") + 1), "")
                    self._first.setdefault(Need(requirement), use)

    def _add_named_in_strings(self, source: str, place_of_line: Callable[[int], Place]) -> None:
        other_gym = "gym" if "gymnasium" in source else "gymnasium"
        for name in IN_STRINGS:
            if name.module != other_gym and name.sign in source and (match := name.pattern.search(source)):
                place = place_of_line(source.count("\n", 0, match.start()) + 1)
                use = _Use(match[0].lstrip("\"'")[-40:], place, name.module)
                for need in name.needs:
                    self._first.setdefault(need, use)

    def settled(self, modules: Collection[str], listed: Sequence[Package]) -> list[tuple[Package, Evidence | None]]:
        """Give each need as a requirement, with what it says of TensorFlow or Python.

        `modules` are those from outside that the project imports. A version that the project lists outranks its code.
        """
        found = []
        for need, use in self._first.items():
            requirement = Requirement(need.requirement)
            package = Package(requirement.name, str(requirement.specifier), use.place, origin="import")
            same = (each for each in listed if each.name == package.name and not each.optional)
            is_imported = package.name == "python" or not use.module or use.module in modules
            if is_imported and all(overlap(each.specifier, package.specifier) for each in same):
                found.append((package, _evidence(package, need, use)))
        return found


def _evidence(package: Package, need: Need, use: _Use) -> Evidence | None:
    if package.name == "python":
        return Evidence("python", "optional", package.specifier, use.text, use.place)
    if need.tensorflow:
        return Evidence(
            "tensorflow", "optional", need.tensorflow, f"{_closed(use.text)}: {need.requirement}", use.place
        )
    return None


def _closed(code: str) -> str:
    """Show that a piece of code stops in the middle of a call."""
    return f"{code}…)" if code.count("(") > code.count(")") else code


def _found(text: str, variables: dict[str, str]) -> Iterator[tuple[Need, str, int, str]]:
    """Give each need with the words that show it, their position, and the module that the project must import."""
    for alias, target in variables.items():
        pattern = _names_through(alias, target)
        for match in pattern.finditer(text) if pattern else ():
            for name, need in _needs_of(f"{target}.{match[1]}"):
                yield need, name, match.start(), name.partition(".")[0]
    for idiom in IDIOMS:
        for match in idiom.pattern.finditer(text) if idiom.sign in text else ():
            yield idiom.need, match[0].strip()[-40:], match.end() - 1, idiom.module


def _needs_of(name: str) -> Iterator[tuple[str, Need]]:
    """Give the needs of a dotted name, and of the modules that it lies in."""
    while name:
        yield from ((name, need) for need in needs_by_name().get(name, ()))
        name = name.rpartition(".")[0]


@cache
def _names_through(alias: str, target: str) -> re.Pattern[str] | None:
    """Match the table's names that a variable leads to, as `np` does to numpy.float. None where there are none."""
    ends = [name.removeprefix(f"{target}.") for name in needs_by_name() if name.startswith(f"{target}.")]
    if not ends:
        return None
    choices = "|".join(map(re.escape, sorted(ends, reverse=True)))
    return attribute_pattern(alias, rf"(?:{choices})\b")
