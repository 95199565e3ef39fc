"""Resolves packages as of the day when a TensorFlow release was the newest, so that its companions fit it.

uv does the solving. Where it finds no solution, the search is widened by the smallest step that its reasoning points
to, and uv is asked again:

1. A package that had no wheel on that day gets a later day, and in the end its source, if that is plain Python.
2. A package whose later wheel does not fit gets the source of its day. Failing that it gets a version from up to
   two years later, or else falls far back, and the plan says that it did.
3. An extra that cannot be had, or else one version that the project asks for, gives way, and the plan says why. If the
   code imports that package, it gets the nearest version that fits.
4. A package that is built from source gets its next one, sooner than be left out or lose its range of versions.

An answer is then held to the limits that no package declares.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from packaging.specifiers import SpecifierSet
from packaging.version import Version as Release

from wizard.catalog.builds import TENSORFLOW_PACKAGES
from wizard.catalog.names import companion_for
from wizard.errors import SetupError
from wizard.i18n import N_, Text, _
from wizard.setup import quirks
from wizard.setup.availability import Offer
from wizard.setup.conflicts import Conflict, name_in
from wizard.setup.giving_way import (
    left_out_words,
    needs_words,
    no_file_words,
    reason_against,
    replaced_words,
    unbuildable_extra,
    yielding_in,
)
from wizard.setup.package_days import PackageDays
from wizard.setup.plain_sources import PlainSources
from wizard.setup.problem import BUILD_TOOLS, DoNotFit, Problem, Unsolvable, Wanted, builder_for
from wizard.setup.solver import NoSolution, Question, Solver
from wizard.versions import parse

_MOST_ROUNDS = 200
_MOST_NEARER_TRIES = 4
_WORKING_SKLEARN = "sklearn==0.0"
"""Some packages ask for scikit-learn by this name. Its later versions refuse to be installed."""


class DatedResolver:
    """The search for one problem's versions. `ask` puts a question to uv."""

    def __init__(self, solver: Solver, problem: Problem, ask: Callable[[Question], dict[str, str]]) -> None:
        self._solver = solver
        self._problem = problem
        self._ask = ask
        self._wanted = [each for each in problem.wanted if each.name not in problem.supplied]
        undated = [*problem.kept, *BUILD_TOOLS, *TENSORFLOW_PACKAGES, *quirks.OF_WEB_CLIENTS]
        self._days = PackageDays(problem.day, undated)
        self._floors: dict[str, Release] = {}
        self._fallen: dict[str, Release] = {}
        self._looked_ahead: set[str] = set()
        self._known_limits: list[str] = []
        self._limited: set[str] = set()
        self._sources = PlainSources(solver, self._offer)
        self._replaced: list[tuple[Wanted, Text]] = []
        self._unbuilt: list[Wanted] = []
        self._notes: list[Text] = []
        self.demanded_tensorflows: set[str] = set()
        """The exact versions of TensorFlow that packages have asked for in a conflict."""
        self._prepare()

    def solve(self, also: Sequence[str] = ()) -> dict[str, str]:
        """Give the versions by name. `also` are more requirements, which never give way."""
        for _round in range(_MOST_ROUNDS):
            try:
                versions = self._ask(self._question(also))
            except NoSolution as failure:
                self._widen(Conflict.read(str(failure)))
                continue
            if self._sources.learn(versions) or self._look_ahead_for_fallen(versions):
                continue
            versions = self._nearer_to_pins(versions, also)
            if not self._add_unstated_limit(versions):
                needless = (self._stand_in, *quirks.twins(self._problem, versions))
                return {name: version for name, version in versions.items() if name not in needless}
        raise DoNotFit(_("The wizard found no versions that fit together."))

    def cautions(self, versions: Mapping[str, str]) -> Iterator[Text]:
        """Say where the answer is not what was asked for."""
        yield from self._notes
        if unbuilt := [each.name for each in self._unbuilt if each.name not in versions]:
            words = N_("These are left out, as the code does not import them and they are not ready-made: {list}")
            yield Text(words, list=", ".join(unbuilt))
        for wanted, reason in self._replaced:
            if wanted.name in versions and not SpecifierSet(wanted.specifier).contains(versions[wanted.name]):
                yield replaced_words(wanted, versions[wanted.name], reason)
        for name in self._far_back(versions):
            words = N_("{name} {version} is over a year older than this TensorFlow. No newer one fits the rest.")
            yield Text(words, name=name, version=versions[name])

    def shortfalls(self, versions: Mapping[str, str]) -> set[str]:
        """Name the packages that the code calls and the answer lacks, and those that have fallen far back."""
        called = {each.name for each in self._problem.wanted if each.is_imported}
        return called.difference(self.names, self._problem.supplied).union(self._far_back(versions))

    @property
    def lost_floors(self) -> Mapping[str, Release]:
        """The version below which each package is far back, for those that a conflict has pushed down."""
        return self._fallen

    @property
    def names(self) -> set[str]:
        """The wanted packages that have not been left out."""
        return {each.name for each in self._wanted if not each.is_constraint}

    @property
    def _stand_in(self) -> str | None:
        """The name by which companions ask for TensorFlow, where it is installed under another."""
        return None if self._problem.package == "tensorflow" else "tensorflow"

    def _prepare(self) -> None:
        problem = self._problem
        index = self._solver.index
        index.read_ahead([problem.package, *(each.name for each in self._wanted)])
        if self._days.common and not all(each.day for each in index.files(problem.package)):
            self._do_without_days()
        for pin in problem.kept_sources:
            self._sources.keep(pin)
        if problem.is_frozen and any(each.is_imported for each in self._wanted):
            self._unbuilt = [each for each in self._wanted if self._is_needless_build(each)]
            self._wanted = [
                replace(each, is_constraint=True) if each in self._unbuilt else each for each in self._wanted
            ]
        for wanted in sorted(self._wanted, key=lambda each: not each.is_constraint):
            self._admit(wanted)

    def _is_needless_build(self, wanted: Wanted) -> bool:
        """Whether a frozen list's package has only a source, and is not imported. Old sources often fail to build."""
        offer = self._offer(wanted.name, wanted.specifier)
        return bool(offer.files) and not (offer.wheels or wanted.is_imported or wanted.is_constraint)

    def _do_without_days(self) -> None:
        self._days.common = ""
        pinned = {each.name for each in self._wanted if each.specifier}
        limits = quirks.known_limits(parse(self._problem.version)[:2])
        self._known_limits = [each for each in limits if name_in(each) not in {*pinned, *self._problem.kept}]
        words = N_(
            "This mirror does not say when its files were published, so the wizard cannot pick the versions of "
            "TensorFlow {tensorflow}'s time. It keeps to the limits that it knows, and other packages may be too new."
        )
        self._notes.append(Text(words, tensorflow=self._problem.version))

    def _admit(self, wanted: Wanted) -> None:
        """See that uv can have a file of a wanted package, from the earliest day that will do."""
        name = wanted.name
        kept = self._problem.kept.get(name)
        if kept and SpecifierSet(wanted.specifier).contains(kept):
            return
        limits = [each for each in self._problem.limits if name_in(each) == name]
        offer = self._offer(name, ",".join([wanted.specifier, *(each.removeprefix(name) for each in limits)]))
        if not wanted.specifier:
            offer = offer.within(each.specifier for each in self._wanted if each.name == name)
        if name in quirks.WEB_CLIENTS and not wanted.specifier:
            self._days.put(name, "")
        floor = offer.floor("" if name in quirks.WEB_CLIENTS else self._days.common)
        floor = max(filter(None, (floor, self._missing_pin(wanted, offer))), default=None)
        day = offer.first_wheel_day(floor)
        if day and self._prefers_source(wanted, offer, day) and self._allow_source(name, offer):
            day = None
        if day is not None:
            self._days.move_on(name, day)
            # A release that was days old often had a fault, as had a package whose neighbour had just moved on.
            if own_day := self._days.of(name):
                self._days.move_on(name, offer.patched_day(own_day))
        elif not self._allow_source(name, offer) and not offer.wheels:
            is_limited = limits and self._offer(name, wanted.specifier).files
            self._cannot_have(wanted, limits if is_limited else [])
            return
        if floor and not wanted.is_constraint and not kept:
            self._floors[name] = floor

    def _prefers_source(self, wanted: Wanted, offer: Offer, wheel_day: str) -> bool:
        """Whether the wheels are too unlike the version that the project's author had."""
        day = self._days.of(wanted.name)
        is_far_off = wanted.is_imported and offer.has_wheels_only_of_other_times(day)
        return is_far_off or offer.skips_to_later_major(day, wheel_day)

    def _missing_pin(self, wanted: Wanted, offer: Offer) -> Release | None:
        """Give an imported package's pin that has no wheel, if a later version has. An earlier one may lack names."""
        for pin, _reason in self._replaced:
            if pin.name == wanted.name and pin.is_imported and not self._offer(pin.name, pin.specifier).wheels:
                lowest = pin.exact_version
                return lowest if lowest and offer.first_wheel_day(lowest) else None
        return None

    def _cannot_have(self, wanted: Wanted, limits: list[str]) -> None:
        problem = self._problem
        if limits and not problem.may_give_way:
            raise Unsolvable(Conflict.read(""), [wanted], limits)
        if limits:
            reason = needs_words(f"TensorFlow {problem.version}", limits[0])
        else:
            reason = no_file_words(wanted, self._solver.index.files(wanted.name), problem)
        if not problem.may_give_way:
            raise SetupError(str(reason))
        self._give_way(wanted, reason)

    def _give_way(self, wanted: Wanted, reason: Text) -> None:
        """Drop a package's version, or if it has none, the package."""
        self._wanted.remove(wanted)
        if wanted.name not in self._problem.kept:
            self._sources.needs.pop(wanted.name, None)  # what that version needs says nothing of the others
        if wanted.specifier:
            self._replaced.append((wanted, reason))
        for each in [
            each for each in self._wanted if each.specifier and quirks.MOVES_WITH.get(each.name) == wanted.name
        ]:
            self._days.reset(each.name)  # its pin has moved that
            self._give_way(each, Text(N_("It has to match {name}."), name=wanted.name))
        if wanted.is_constraint:
            return
        if wanted.specifier:
            self._wanted.append(replace(wanted, specifier=""))
            self._admit(self._wanted[-1])
        else:
            self._notes.append(left_out_words(wanted, reason))

    def _question(self, also: Sequence[str]) -> Question:
        problem = self._problem
        requirements = [f"{problem.package}=={problem.version}", *also]
        requirements += [each.requirement for each in self._wanted if not each.is_constraint]
        constraints = [*problem.limits, *self._known_limits, *self._sources.constraints(), _WORKING_SKLEARN]
        constraints += [each.name + each.specifier for each in self._wanted if each.is_constraint]
        constraints += [f"{name}>={floor}" for name, floor in self._floors.items()]
        if self._sources.needs:
            requirements += [builder_for(problem), "wheel"]
        known = quirks.unreadable_needs(self._wanted, problem.kept) | self._sources.needs
        if self._stand_in:  # so that a companion's limits on it hold, though it is not installed
            known[self._stand_in] = ()
            constraints.append(f"{self._stand_in}=={problem.version}")
        return Question(
            requirements,
            constraints,
            preferred=problem.kept,
            excluded=quirks.excluded_from(problem),
            day=self._days.common,
            days=self._days.exceptions,
            known=known,
            from_source=list(self._sources.needs),
            overrides=quirks.overrides_for(problem),
        )

    def _widen(self, conflict: Conflict) -> None:
        """Take the next step of those that the module's docstring lists. Raises Unsolvable where none is left."""
        self.demanded_tensorflows |= conflict.exact_versions_of("tensorflow")
        indirect = [name for name in conflict.lacking if name not in self.names]
        # uv also hints at packages that only lack a later wheel, so a wanted one keeps its day for as long as it can.
        if [name for name in indirect if self._look_further(name)]:
            return
        held_up = [name for name in self._floors if name in conflict.words]
        if [name for name in held_up if self._back_to_source(name)]:
            return
        if held_up and self._free_frozen_pin(conflict, held_up):
            return
        self._fallen |= {name: self._floors.pop(name) for name in held_up}
        if held_up or [name for name in conflict.lacking if self._look_further(name)]:
            return
        moved = [name for name in self._days.steps if name in conflict.words and name not in self.names]
        if [name for name in moved if self._hold_at_source(name) or self._sources.let_go(name)]:
            return
        culprits = [each for each in self._wanted if each.name in conflict.words]
        if self._problem.may_give_way and (found := unbuildable_extra(culprits, conflict)):
            wanted, extra, words = found
            self._wanted[self._wanted.index(wanted)] = wanted.without_extra(extra)
            self._notes.append(words)
            return
        yielding = yielding_in(culprits, conflict, self._problem) or self._unpinned_in_vain(culprits, conflict)
        is_last_resort = not (yielding and yielding[0].specifier)
        if [each for each in (culprits if is_last_resort else yielding[:1]) if self._next_source(each.name)]:
            return
        if not yielding or not self._problem.may_give_way:
            raise Unsolvable(
                conflict, culprits, [each for each in self._problem.limits if name_in(each) in conflict.words]
            )
        self._give_way(yielding[0], reason_against(yielding[0], conflict, self._problem))

    def _unpinned_in_vain(self, culprits: Sequence[Wanted], conflict: Conflict) -> list[Wanted]:
        """List those whose pin has no file, and of which no other version fits either."""
        unpinned = {pin.name for pin, _reason in self._replaced if not self._offer(pin.name, pin.specifier).files}
        unneeded = unpinned - conflict.needed
        return [each for each in culprits if each.name in unneeded and not each.specifier]

    def _free_frozen_pin(self, conflict: Conflict, held_up: Sequence[str]) -> bool:
        """Drop a frozen list's pin that the code does not import, sooner than let an imported package fall back."""
        if not self._problem.is_frozen or not any(each.is_imported for each in self._wanted if each.name in held_up):
            return False
        pins = (each for each in self._wanted if each.specifier and not each.is_imported)
        pin = next((each for each in pins if each.name in conflict.words and each.name not in held_up), None)
        if pin:
            self._give_way(pin, reason_against(pin, conflict, self._problem))
        return pin is not None

    def _nearer_to_pins(self, versions: dict[str, str], also: Sequence[str]) -> dict[str, str]:
        """Lower each imported package whose pin gave way, as far as the rest allow."""
        held = list(also)
        for wanted, _reason in self._replaced:
            name = wanted.name
            if not wanted.is_imported or name not in versions or not wanted.specifier.startswith("=="):
                continue
            self._floors.pop(name, None)
            for requirement in self._nearer_requirements(wanted, versions[name]):
                with contextlib.suppress(NoSolution):
                    nearer = self._ask(self._question([*held, requirement]))
                    if all(nearer.get(each) == versions.get(each) for each in self._sources.needs):
                        versions = nearer
                        held.append(requirement)
                        break
        return versions

    def _nearer_requirements(self, pin: Wanted, version: str) -> list[str]:
        """List what to try in a pin's place. A companion works only in the version that was made for this release."""
        if pin.name != "numpy" and (fitting := companion_for(pin.name, parse(self._problem.version)[:2])):
            return [fitting]
        between = self._offer(pin.name, "").series_between(parse(pin.specifier[2:]), parse(version))
        return [f"{pin.name}=={each}" for each in between[:_MOST_NEARER_TRIES]]

    def _add_unstated_limit(self, versions: Mapping[str, str]) -> bool:
        """Add a limit that the answer turns out to need. False where none is left to try."""
        limits = quirks.unstated_limits(self._problem, versions)
        limit = next((each for each in limits if each.requirement not in self._limited), None)
        if limit:
            self._limited.add(limit.requirement)
            self._wanted.append(limit)
        return limit is not None or self._move_past_lost_limit(versions)

    def _move_past_lost_limit(self, versions: Mapping[str, str]) -> bool:
        """Give a later version to an imported package that would fail, as the limit that it needs has given way."""
        if not self._problem.may_give_way:
            return False
        imported = {each.name: each for each in self._wanted if each.is_imported and not each.is_constraint}
        for later, limit in quirks.ways_past_limits(self._problem, versions):
            if later.name not in imported or later.requirement in self._limited:
                continue
            self._limited.add(later.requirement)
            self._replaced = [each for each in self._replaced if each[0].requirement != limit]
            if imported[later.name].specifier:
                self._give_way(imported[later.name], needs_words(f"{later.name} {versions[later.name]}", limit))
            self._wanted.append(later)
            self._admit(later)
            return True
        return False

    def _far_back(self, versions: Mapping[str, str]) -> list[str]:
        """List the packages that have come out below the floor that they lost."""
        return [name for name, floor in self._fallen.items() if name in versions and Release(versions[name]) < floor]

    def _look_ahead_for_fallen(self, versions: Mapping[str, str]) -> bool:
        """Give each package that has fallen far back one more try, with a later day. True if there is any."""
        names = [name for name in self._far_back(versions) if self._days.common and name not in self._looked_ahead]
        for name in names:
            self._looked_ahead.add(name)
            self._floors[name] = self._fallen.pop(name)
            self._days.move_on(name, self._days.furthest_ahead)
        return bool(names)

    def _look_further(self, name: str) -> bool:
        """Give a package a later day, or after the last such step its source. False where neither is left."""
        offer = self._offer(name, "")
        return self._days.step(name, offer) or (name not in self._sources.needs and self._allow_source(name, offer))

    def _next_source(self, name: str) -> bool:
        """Move a package that is built from source on to its next one, within two years. False where there is none."""
        day = self._days.of(name)
        if name not in self._sources.needs or not day:
            return False
        last_day = self._days.furthest_ahead
        later = Offer(tuple(each for each in self._wanted_offer(name).files if day < each.day <= last_day))
        return self._allow_source(name, later)

    def _back_to_source(self, name: str) -> bool:
        """Give a package the source of its day, in place of a later wheel that has turned out not to fit."""
        offer = self._wanted_offer(name)
        first_wheel_day = offer.first_wheel_day(self._floors[name])
        if name in self._sources.needs or not (first_wheel_day and "" < self._days.common < first_wheel_day):
            return False
        archive = offer.source_as_of(self._days.common)
        if archive is None or archive.day > self._days.common or not self._allow_source(name, offer):
            return False
        self._days.put(name, self._days.common)
        return True

    def _hold_at_source(self, name: str) -> bool:
        """Do the same for a package that only others ask for."""
        offer = self._offer(name, "")
        day = self._days.common
        archive = offer.source_as_of(day)
        if archive is None or not "" < archive.day <= day < (offer.first_wheel_day(archive.version) or ""):
            return False
        return self._sources.hold(name, archive)

    def _allow_source(self, name: str, offer: Offer) -> bool:
        archive = offer.source_as_of(self._days.common)
        if archive is None or not self._sources.allow(name, archive):
            return False
        self._days.move_on(name, archive.day)
        return True

    def _wanted_offer(self, name: str) -> Offer:
        return self._offer(name, ",".join(each.specifier for each in self._wanted if each.name == name))

    def _offer(self, name: str, specifier: str) -> Offer:
        files = self._solver.index.files(name)
        if name in quirks.UNBUILDABLE:
            files = [each for each in files if str(each.version) != quirks.UNBUILDABLE[name]]
        return Offer.of(files, specifier, self._problem.platform)
