"""Versions as tuples of integers, so that 3.10 > 3.9 and 570.124 > 570.26."""

import re
from collections.abc import Collection

Version = tuple[int, ...]
_NUMBERS = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,9})*")


def parse(text: str | None) -> Version:
    """The leading numbers of a version ("2.10.0rc1" gives 2, 10, 0); empty where there are none."""
    match = _NUMBERS.match(text or "")
    return tuple(int(part) for part in match[0].split(".")) if match else ()


def show(version: Version) -> str:
    return ".".join(map(str, version))


def below(version: Version, floor: Version) -> bool:
    """Whether a version is surely lower. Only the parts that both give count: "8" is not below 8.1."""
    shared = min(len(version), len(floor))
    return version[:shared] < floor[:shared]


def are_all_older(releases: Collection[Version], release: Version, or_same: bool = False) -> bool:
    """Whether there are releases, and each came before this one. With `or_same`, this one may be among them."""
    return bool(releases) and (max(releases) < release or (or_same and max(releases) == release))
