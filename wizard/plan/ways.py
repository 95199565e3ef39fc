"""The ways to run a project on a PC: within its allowed versions, in TensorFlow 1 mode, or on another release."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from wizard.catalog.names import last_release_for
from wizard.catalog.tf1_mode import RELEASE, STANDS_FOR
from wizard.diagnose.cards import card_doubt, main_capability
from wizard.diagnose.choice import Choice, choose_for_project
from wizard.diagnose.driver import has_no_card
from wizard.diagnose.tf1_mode import choice_for_mode
from wizard.i18n import N_, Text
from wizard.plan import tf1_mode
from wizard.plan.version_advice import builds_by_nearness, effect_on_code
from wizard.project.model import Evidence, Needs, Option
from wizard.project.options import weigh
from wizard.project.releases import all_releases
from wizard.project.uses import allows, working_uses
from wizard.project.wording import evidence_words
from wizard.snapshot import Snapshot
from wizard.versions import Version, show

_OLDEST_CARD_FOR_WSL = (6, 0)
"""NVIDIA supports CUDA in WSL2 from Pascal on."""


@dataclass(frozen=True)
class Way:
    """One way to run a project: a version, a place and a device."""

    choice: Choice
    tensorflow: str
    """The exact version. It may be an earlier patch than that of the choice's recipe."""
    python: str
    where: Literal["native", "wsl"]
    meaning: Text | None = None
    """In an alternative, what it means for the user's code."""
    breaks: tuple[Text, ...] = ()
    """In an alternative, the evidence that it goes against."""
    tf1_mode: bool = False
    """Whether its TensorFlow stands in for the TensorFlow 1 that the code needs."""
    leaves_only_pins: bool = False
    """Whether it brings code for 2.0 to 2.3 to a new card, against the project's lists but not against its code."""

    @property
    def gpu(self) -> bool:
        return self.choice.gpu

    @property
    def release(self) -> Version:
        return self.choice.build.release

    def to_json(self) -> dict[str, Any]:
        build = self.choice.build
        data: dict[str, Any] = {
            "tensorflow": self.tensorflow,
            "python": self.python,
            "cuda": show(build.cuda) if self.gpu else None,
            "cudnn": show(build.cudnn) if self.gpu else None,
            "where": self.where,
            "gpu": self.gpu,
        }
        if self.meaning is None:
            return data
        data |= {"meaning": str(self.meaning), "breaks": list(map(str, self.breaks))}
        return data | {"tf1_mode": self.tf1_mode, "leaves_only_pins": self.leaves_only_pins}


def tf1_mode_way(snapshot: Snapshot, needs: Needs) -> Way | None:
    """Give the way in TensorFlow 1 mode, for a project that would otherwise get TensorFlow 1 on the processor."""
    return _mode_way(snapshot, needs, best_ways(snapshot, needs))


def _mode_way(snapshot: Snapshot, needs: Needs, ways: Sequence[Way]) -> Way | None:
    if tf1_mode.written_for(needs) is None or choice_for_mode(snapshot) is None:
        return None
    # Code that would get 2.0 to 2.3 may count on eager execution, even if TensorFlow 1 has all of its names.
    # Code for the keras package of that time does not, and needs the mode if it cannot have a later release.
    is_tied_to_old_keras = "keras" in needs.modules and not _is_only_pinned(needs, RELEASE)
    if any(way.release > STANDS_FOR and (way.gpu or not is_tied_to_old_keras) for way in ways):
        return None
    way = _way(snapshot, tf1_mode.as_in_mode(needs).options_on(snapshot.os))
    meaning = Text(N_("In TensorFlow 1 mode, most code for TensorFlow 1 runs as it is, with tf.contrib."))
    return replace(way, meaning=meaning, breaks=tf1_mode.obstacles(needs), tf1_mode=True)


def is_likely_to_work(snapshot: Snapshot, way: Way) -> bool:
    """Whether nothing is known against a way, in the code or in the card."""
    return (way.leaves_only_pins or not way.breaks) and not _doubt(snapshot, way)


def _places(snapshot: Snapshot) -> list[Snapshot]:
    """Describe the PC itself and, on Windows, the WSL2 that it has or could have."""
    capability = main_capability(snapshot)
    if snapshot.os != "windows" or has_no_card(snapshot) or (capability and capability < _OLDEST_CARD_FOR_WSL):
        return [snapshot]
    return [snapshot, replace(snapshot, os="wsl")]


def best_ways(snapshot: Snapshot, needs: Needs) -> list[Way]:
    """List the best way in each place that has a wheel of an allowed version."""
    places = (place for place in _places(snapshot) if needs.options_on(place.os))
    return [_way(place, needs.options_on(place.os), needs.newest_then) for place in places]


def _way(place: Snapshot, options: Sequence[Option], newest_then: str = "") -> Way:
    by_release = {option.release: option for option in options}
    choice = choose_for_project(place, by_release, newest_then)
    option = by_release[choice.build.release]
    recipe_python = show(choice.recipe.python) if choice.recipe else ""
    python = recipe_python if recipe_python in option.pythons else option.pythons[0]
    return Way(choice, option.tensorflow, python, "wsl" if place.os == "wsl" else "native")


def other_ways(snapshot: Snapshot, needs: Needs, plan: Way | None, ways: list[Way]) -> Iterator[Way]:
    """Give the other ways within the allowed versions, then TensorFlow 1 mode, then other versions for the card."""
    for other in (each for each in ways if each is not plan):
        if other.gpu and other.where == "native":
            yield replace(other, meaning=Text(N_("The code stays on Windows itself, but may fail on this card.")))
        elif other.gpu:
            yield replace(other, meaning=Text(N_("The code stays as it is, and runs in WSL2.")))
        elif other.where == "native":
            yield replace(other, meaning=Text(N_("The code stays as it is, but runs more slowly.")))
    if plan and plan.gpu and plan is ways[0] and not _doubt(snapshot, plan):
        return
    yield from filter(None, [_mode_way(snapshot, needs, ways)])
    wanted = plan.release if plan else _nearest_known(needs)
    offered = {(way.release, way.where, way.gpu) for way in ways}
    for place in _places(snapshot):
        way = _nearest_on_card(place, wanted)
        if way is None or (plan and plan.gpu and _doubt(snapshot, way) > _doubt(snapshot, plan)):
            continue
        if (way.release, way.where, way.gpu) not in offered and (way.release, "native", True) not in offered:
            offered.add((way.release, way.where, way.gpu))
            yield replace(
                way,
                meaning=effect_on_code(wanted, way.release),
                breaks=_breaks(needs, way.release),
                leaves_only_pins=_is_short_step(plan, way, snapshot) and _is_only_pinned(needs, way.release),
            )


def _is_short_step(plan: Way | None, way: Way, snapshot: Snapshot) -> bool:
    """Whether a way leads from an early TensorFlow 2 on the processor to the next release that is sure of the card."""
    is_early = plan is not None and not plan.gpu and STANDS_FOR < plan.release < way.release <= RELEASE
    return is_early and way.where == "native" and not _doubt(snapshot, way)


def _is_only_pinned(needs: Needs, release: Version) -> bool:
    """Whether only lists and instructions go against a release, and each of their packages has a version for it."""
    has_ended = any(() < last_release_for(each.name) < release for each in needs.packages)
    is_named = any(each.kind == "asked" for each in needs.evidence)
    return not (is_named or has_ended or _uses_against(needs, release))


def _nearest_on_card(place: Snapshot, wanted: Version) -> Way | None:
    """Find the release that is surest to run on the card, and among those the nearest to the wanted one."""
    options = {option.release: option for option in Needs(options=weigh([])[0]).options_on(place.os)}
    ways = (_way(place, [options[build.release]]) for build in builds_by_nearness(place, wanted))
    return next((way for way in ways if way.gpu), None)


def _nearest_known(needs: Needs) -> Version:
    """Give the release to start from where the pinned one is outside the tables."""
    is_ancient = any(each.specifier.lstrip("<=~").startswith(("0", "1")) for each in needs.evidence[:1])
    return all_releases()[0 if is_ancient else -1]


def _doubt(snapshot: Snapshot, way: Way) -> int:
    return card_doubt(way.choice.build, main_capability(snapshot))


def _breaks(needs: Needs, release: Version) -> tuple[Text, ...]:
    """Say what the plan meets and this release would not."""
    limits = (each for each in needs.evidence if each.subject == "tensorflow" and each.kind not in ("asked", "hint"))
    stated = [each for each in limits if not (each.overruled or allows(each, release))]
    return tuple(dict.fromkeys(map(evidence_words, [*stated, *_uses_against(needs, release)])))


def _uses_against(needs: Needs, release: Version) -> list[Evidence]:
    """List what the code and its models need of the project's own TensorFlow, and this release lacks."""
    return [each for each in working_uses(needs) if not allows(each, release)]
