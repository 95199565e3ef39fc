"""The day as of which each package is resolved. Days are written YYYY-MM-DD, and an empty one sets no limit."""

from collections.abc import Iterable
from datetime import date, timedelta

from wizard.setup.availability import AHEAD, Offer

_STEP = timedelta(days=183)
_MOST_STEPS = 3
"""After that many, a package's day is today."""


class PackageDays:
    """One day for all packages, and the exceptions that a search has made."""

    def __init__(self, common: str, undated: Iterable[str]) -> None:
        self.common = common
        self.exceptions = dict.fromkeys(undated, "")
        self.steps: dict[str, int] = {}
        """How often a later day was sought for each package."""

    @property
    def furthest_ahead(self) -> str:
        """The last day whose packages may still fit those of the common day."""
        return _after(self.common, AHEAD)

    def of(self, name: str) -> str:
        return self.exceptions.get(name, self.common)

    def put(self, name: str, day: str) -> None:
        self.exceptions[name] = day

    def reset(self, name: str) -> None:
        self.exceptions.pop(name, None)

    def move_on(self, name: str, day: str) -> None:
        """Give a package this day, if that is later than its own."""
        if "" < self.of(name) < day:
            self.put(name, day)

    def step(self, name: str, offer: Offer) -> bool:
        """Move a package on to its next wheel, and further each time. False where it has no later one."""
        day = self.of(name)
        later = offer.next_wheel_day(day) if day else None
        step = self.steps[name] = self.steps.get(name, 0) + 1
        if later is None:
            return False
        if step > _MOST_STEPS:
            self.put(name, "")
        elif step > 1:
            self.put(name, max(later, _after(day, _STEP * step)))
        else:
            self.put(name, later)
        return True


def _after(day: str, span: timedelta) -> str:
    return str(date.fromisoformat(day) + span)
