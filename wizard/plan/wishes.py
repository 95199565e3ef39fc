"""What a job leaves open until the package index has been asked."""

from dataclasses import dataclass
from datetime import date, timedelta

from wizard.catalog.recipes import Recipe
from wizard.plan.lock import Lock
from wizard.project.model import Needs
from wizard.project.releases import published
from wizard.snapshot import Environment, Snapshot
from wizard.versions import Version, parse

_UNTIL_COMPANIONS_FOLLOW = timedelta(days=90)
"""Packages such as tensorflow-probability get their version for a new TensorFlow only after it."""


@dataclass(frozen=True)
class ProjectWish:
    """A project's needs, with all that it takes to plan its job again once the files are known."""

    needs: Needs
    snapshot: Snapshot
    locks: tuple[Lock, ...]
    """The recipe on each Python that the project allows, the best first. Their wheels are still the recipe's."""
    tensorflow: str
    """The exact version that the project wants."""
    existing: Environment | None
    is_for_age: bool = False
    """Whether the project's age chose its release."""


@dataclass(frozen=True)
class Addition:
    """Packages to add to an existing environment."""

    requirements: tuple[str, ...]
    environment: Environment
    recipe: Recipe | None
    """The recipe that the environment was made from; None for the user's own."""


def last_day_of(release: Version) -> str:
    """Give the day before the next release came out, as YYYY-MM-DD. Empty for the newest release.

    Some releases overlap, as 1.15 and 2.0 do, so the next is the first that is both higher and later.
    """
    begun = _first_day_of(release)
    later = [each.date for each in published() if parse(each.version)[:2] > release and each.date > begun]
    return str(date.fromisoformat(min(later)) - timedelta(days=1)) if later else ""


def day_of_code(needs: Needs, recipe: Recipe, existing: Environment | None, stands_for: Version = ()) -> str:
    """Give the day whose packages a project was written with. Empty where that is not before its release's last.

    An environment keeps its day, so that editing the code moves none of its packages. In TensorFlow 1 mode, the day
    is that of the release that the recipe `stands_for`.
    """
    if existing and existing.marker and existing.marker.recipe == recipe.name:
        return existing.marker.day
    if stands_for:
        return min(_settled_day(needs, stands_for), last_day_of(stands_for))
    if not needs.last_changed:
        return ""
    day = _settled_day(needs, recipe.release)
    return day if day < (recipe.date or last_day_of(recipe.release)) else ""


def _settled_day(needs: Needs, release: Version) -> str:
    settled = date.fromisoformat(_first_day_of(release)) + _UNTIL_COMPANIONS_FOLLOW
    return max(needs.last_changed, str(settled))


def _first_day_of(release: Version) -> str:
    return min((each.date for each in published() if parse(each.version)[:2] == release), default="")
