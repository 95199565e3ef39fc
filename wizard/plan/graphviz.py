"""Graphviz for a project that draws with pydot, as Keras's plot_model does."""

from dataclasses import dataclass, replace

from wizard.catalog.recipes import GRAPHVIZ, recipes
from wizard.i18n import N_, Text
from wizard.plan.changes import PlannedChange
from wizard.plan.lock import Lock, runs_graphviz
from wizard.plan.wishes import ProjectWish

_PYDOTS = ("pydot", "pydot-ng", "pydotplus")


@dataclass(frozen=True)
class AddGraphviz(PlannedChange):
    @property
    def text(self) -> Text:
        return Text(N_("Add Graphviz, with which plot_model draws"))


def with_graphviz(lock: Lock, wish: ProjectWish) -> Lock:
    """Give the lock with Graphviz's libraries, if the project needs them and PyGraphviz does not bring them."""
    draws = any(each.name in _PYDOTS for each in wish.needs.packages)
    if not draws or not runs_graphviz(wish.snapshot) or any(pin.name == GRAPHVIZ for pin in lock.pins):
        return lock
    wheels = [pin for recipe in recipes(lock.build.os) for pin in recipe.pins("extras") if pin.name == GRAPHVIZ]
    return replace(lock, pins=(*lock.pins, *(replace(pin, group="graphviz") for pin in wheels[:1])))
