"""Reads uv's reasoning about requirements that have no solution."""

import re
from dataclasses import dataclass

_NAME = r"[a-z0-9][a-z0-9._-]*"
_REQUIREMENT = rf"{_NAME}(?:\[[^]]*\])?(?:[<>=!~]=?[\w.*+!]*[\w*](?:,[<>=!~]=?[\w.*+!]*[\w*])*)?"
_DEPENDENCY = re.compile(rf"({_REQUIREMENT}) depends? on (?:one of: )?({_REQUIREMENT}(?: {_NAME}[<>=]\S*[\w*])*)")
"""A requirement with a gap is printed as several ranges."""
_HINT = re.compile(rf"hint: (?:Wheels are required for `({_NAME})`|`({_NAME})` was filtered by `exclude-newer)")


@dataclass(frozen=True)
class Dependency:
    """One package needs another. Both are written with their versions."""

    package: str
    needs: str

    @property
    def names(self) -> tuple[str, str]:
        return name_in(self.package), name_in(self.needs)


@dataclass(frozen=True)
class Conflict:
    """What uv says stood in the way."""

    words: frozenset[str]
    """Every word of its reasoning, and so the name of every package that takes part."""
    dependencies: tuple[Dependency, ...]
    lacking: tuple[str, ...]
    """The packages of which it passed over a version, for being too new or having no wheel."""

    @property
    def needed(self) -> set[str]:
        """The packages that others in it depend on."""
        return {each.names[1] for each in self.dependencies}

    def exact_versions_of(self, name: str) -> set[str]:
        """Give the versions at which packages pin this one."""
        pins = (re.fullmatch(rf"{name}==([0-9.]+)", each.needs) for each in self.dependencies)
        return {pin[1] for pin in pins if pin}

    @staticmethod
    def read(message: str) -> "Conflict":
        text = " ".join(message.split())
        reasoning = text.partition("hint:")[0]
        without_markers = re.sub(r"{[^}]*}", "", reasoning)
        pairs = _DEPENDENCY.findall(without_markers)
        dependencies = [Dependency(package, " | ".join(ranges.split())) for package, ranges in pairs]
        return Conflict(
            words=frozenset(word.rstrip(".") for word in re.findall(_NAME, without_markers)),
            dependencies=tuple(dict.fromkeys(dependencies)),
            lacking=tuple(dict.fromkeys("".join(hint) for hint in _HINT.findall(text))),
        )


def name_in(requirement: str) -> str:
    """Give the name with which a requirement begins."""
    return re.split(r"[\s<>=!~;\[{]", requirement, maxsplit=1)[0]
