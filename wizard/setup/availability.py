"""What the index had of a package on a given day, for one Python and system."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from packaging.specifiers import SpecifierSet
from packaging.version import Version as Release

from wizard.setup.index import IndexFile, Platform
from wizard.versions import Version

_FAR_BACK = timedelta(days=365)
_SOON = timedelta(days=31)
AHEAD = timedelta(days=730)
"""How long after a day a package may still be taken for it."""


@dataclass(frozen=True)
class Offer:
    """The files of one package that a requirement allows and that suit the platform."""

    files: tuple[IndexFile, ...]

    @staticmethod
    def of(files: Sequence[IndexFile], specifier: str, platform: Platform) -> "Offer":
        allowed = set(SpecifierSet(specifier).filter({each.version for each in files}))
        compiled = {each.version for each in files if each.is_compiled}
        usable = [each for each in files if each.version in allowed and each.suits(platform)]
        # A version with compiled wheels for other Pythons would need a compiler for this one.
        usable = [each for each in usable if each.is_wheel or each.version not in compiled]
        return Offer(tuple(each for each in usable if not each.is_yanked or "==" in specifier))

    @property
    def wheels(self) -> list[IndexFile]:
        return [each for each in self.files if each.is_wheel]

    def within(self, specifiers: Iterable[str]) -> "Offer":
        """Give the files that meet all of these too, or every file where none does."""
        allowed = SpecifierSet(",".join(specifiers))
        return Offer(tuple(each for each in self.files if allowed.contains(each.version, True)) or self.files)

    def series_between(self, low: Version, high: Version) -> list[Release]:
        """List the last wheel of each series, such as 1.16, from that of `low` to before that of `high`."""
        versions = sorted({each.version for each in self.wheels})
        last = {each.release[:2]: each for each in versions}
        return [version for series, version in last.items() if low[:2] <= series < high[:2]]

    def floor(self, day: str) -> Release | None:
        """Give the version that was the newest a year before that day. Anything older is far back."""
        year_before = str((date.fromisoformat(day) if day else date.today()) - _FAR_BACK)
        return max((each.version for each in self.files if "" < each.day <= year_before), default=None)

    def first_wheel_day(self, floor: Release | None) -> str | None:
        """Give the day from which there is a wheel that is not far back; None where there is no such wheel."""
        return min((each.day for each in self.wheels if floor is None or each.version >= floor), default=None)

    def patched_day(self, day: str) -> str:
        """Give the day of the last patch that soon followed the newest wheel of that day; or else that day."""
        newest = max((each.version for each in self.wheels if each.day <= day), default=None)
        last_day = str(date.fromisoformat(day) + _SOON)
        later = sorted((each.day, each.version) for each in self.wheels if day < each.day <= last_day)
        for later_day, version in later:
            if newest is None or version.release[:2] > newest.release[:2]:
                break
            if version > newest:
                day = later_day
        return day

    def skips_to_later_major(self, day: str, wheel_day: str) -> bool:
        """Whether that later day's wheels are of another major version than the source of the day."""
        source = self.source_as_of(day)
        wheels = [each.version.major for each in self.wheels if each.day == wheel_day]
        return source is not None and source.day <= day < wheel_day and source.version.major < min(wheels)

    def has_wheels_only_of_other_times(self, day: str) -> bool:
        """Whether the version of the day is a source, and the wheel that would take its place is years off."""
        source = self.source_as_of(day)
        if source is None or not "" < source.day <= day:
            return False
        earlier = [each for each in self.wheels if each.day <= day]
        if earlier:
            wheel = max(earlier, key=lambda each: each.version)
            return wheel.version < source.version and _between(wheel.day, source.day) > _FAR_BACK
        first_day = self.next_wheel_day(day) or day
        series = {each.version.release[:2] for each in self.wheels if each.day == first_day}
        return _between(day, first_day) > AHEAD and series != {source.version.release[:2]}

    def next_wheel_day(self, day: str) -> str | None:
        return min((each.day for each in self.wheels if each.day > day), default=None)

    def source_as_of(self, day: str) -> IndexFile | None:
        """Give the newest source archive of that day, or else the first that came after it."""
        archives = [each for each in self.files if not each.is_wheel]
        in_time = [each for each in archives if not day or each.day <= day]
        if in_time:
            return max(in_time, key=lambda each: each.version)
        return min(archives, key=lambda each: each.day, default=None)


def _between(earlier: str, later: str) -> timedelta:
    return date.fromisoformat(later) - date.fromisoformat(earlier) if earlier else timedelta()
