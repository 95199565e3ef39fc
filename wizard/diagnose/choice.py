"""Which TensorFlow release a PC should run. Check, the guide, Plan and set-up all ask choose_release."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from wizard.catalog.builds import Build, builds, find_build, last_of_tensorflow_1, nearest_build
from wizard.catalog.cuda import find_toolkit
from wizard.catalog.cudnn import oldest_card
from wizard.catalog.recipes import OLDEST_GLIBC, Recipe, find_recipe, recipes
from wizard.catalog.table import software_os
from wizard.catalog.wanted import wanted_releases
from wizard.diagnose.cards import (
    allocator_is_refused,
    allocator_may_fail,
    card_doubt,
    main_capability,
    needs_jit,
    runs_on,
    suitable_builds,
    suits,
)
from wizard.diagnose.driver import has_no_card
from wizard.diagnose.origin import made_from
from wizard.errors import InputError
from wizard.i18n import _
from wizard.installed_files import EnvironmentSpec
from wizard.snapshot import Card, Environment, OsName, Snapshot, System
from wizard.versions import Version, below, parse, show

_OLDEST_FOR_AGE: dict[str, Version] = {"linux": (2, 4), "windows": (2, 5)}
"""A project's age alone leads no further back. CUDA 11 came with 2.4, whose recipe for Windows is unproven."""


@dataclass(frozen=True)
class Choice:
    """A release, and how this PC gets it."""

    build: Build
    gpu: bool
    """False where no card can run it, so that it computes on the processor."""
    recipe: Recipe | None = None
    """None where the wizard cannot install this release itself, and can only guide."""
    is_for_age: bool = False
    """Whether a project's age has put it in place of a later release."""


def choose_release(
    snapshot: Snapshot,
    spec: EnvironmentSpec | None = None,
    existing: Environment | None = None,
    releases: Collection[Version] = (),
) -> Choice:
    """Choose the release for this PC. InputError where the spec names an unknown version, or an unusable recipe.

    In order of preference: the recipe or the version that the spec names, the one that the `existing` private
    environment has, the best recipe for the card, an older release for the card, and a recipe for the processor.

    `releases`, such as [(2, 4)], limits the choice to those that a program can use. It outranks the rest.
    """
    spec = spec or EnvironmentSpec()
    if spec.recipe and not releases:
        return _named_choice(snapshot, spec.recipe, spec.gpu)
    if spec.tensorflow is not None and not releases:
        releases = wanted_releases(spec.tensorflow)
    if not spec.gpu:
        return _on_processor(snapshot, releases or _release_of(snapshot, existing))
    if releases:
        return _choice_within(snapshot, releases)
    best = _best_choice(snapshot)
    return (_kept_choice(snapshot, existing, best) if existing else None) or best


def choose_for_project(
    snapshot: Snapshot, releases: Collection[Version], newest_then: str, spec: EnvironmentSpec | None = None
) -> Choice:
    """Choose among a project's releases: the nearest to its own time that serves this PC as well as the usual one.

    `newest_then` is the newest release when its code was last changed. Later ones bring later packages, and those
    have dropped much that no table lists.
    """
    usual = choose_release(snapshot, spec, releases=releases)
    if not newest_then or usual.recipe is None:
        return usual
    oldest = _OLDEST_FOR_AGE[software_os(snapshot.os)]
    if oldest not in releases and parse(newest_then) <= last_of_tensorflow_1():
        # Keras code of that time often fails on 2.0 to 2.3, and on releases of years later.
        oldest = last_of_tensorflow_1()
    first = max(parse(newest_then), oldest)
    for release in sorted(each for each in releases if first <= each < usual.build.release):
        choice = choose_release(snapshot, spec, releases=[release])
        if choice.recipe is None or choice.gpu != usual.gpu:
            continue
        if not usual.gpu or _risks(choice.recipe, snapshot) <= _risks(usual.recipe, snapshot):
            return replace(choice, is_for_age=True)
    return usual


def is_better_in_wsl(snapshot: Snapshot, native: Choice, in_wsl: Choice, needs_windows: bool = False) -> bool:
    """Whether a program should leave Windows: only WSL2 reaches the card, or has a release that is surer to.

    One that `needs_windows`, as for a webcam, leaves only where it could not use the card otherwise.
    """
    if not (native.gpu and in_wsl.gpu):
        return in_wsl.gpu
    capability = main_capability(snapshot)
    return not needs_windows and card_doubt(in_wsl.build, capability) < card_doubt(native.build, capability)


def _best_choice(snapshot: Snapshot) -> Choice:
    os = snapshot.os
    for_card = gpu_recipes(snapshot)
    if for_card:
        return Choice(for_card[0].build(os), True, for_card[0])
    if not has_no_card(snapshot):
        for build in suitable_builds(os, main_capability(snapshot), snapshot.system):
            if not allocator_is_refused(build, snapshot):
                return Choice(build, True)
    return _on_processor(snapshot)


def _choice_within(snapshot: Snapshot, releases: Collection[Version]) -> Choice:
    """Choose among these releases: a recipe for the card, another build for it, or the newest on the processor."""
    os = snapshot.os
    for recipe in gpu_recipes(snapshot, every=True):
        if recipe.release in releases:
            return Choice(recipe.build(os), True, recipe)
    capability = main_capability(snapshot)
    for_card = [build for build in builds(os) if build.release in releases and suits(build, snapshot)]
    # Before CUDA 10, a card that is newer than the toolkit fails in cuBLAS.
    for_card = [build for build in for_card if build.cuda >= (10, 0) or not needs_jit(build, capability)]
    if for_card and not has_no_card(snapshot):
        surest = min(for_card, key=lambda build: (card_doubt(build, capability), build.pip_cuda == "unfound"))
        return Choice(surest, True)
    return _on_processor(snapshot, releases)


def _on_processor(snapshot: Snapshot, releases: Collection[Version] = ()) -> Choice:
    """Choose with no thought of the card, among these releases or all."""
    os = snapshot.os
    recipe = cpu_recipe(snapshot, releases)
    if recipe:
        return Choice(recipe.build(os), False, recipe)
    if not releases:
        return Choice((suitable_builds(os, (), snapshot.system) or builds(os))[0], False)
    newest = max(releases)
    return Choice(find_build(os, newest) or replace(nearest_build(newest), os=os), False)


def _release_of(snapshot: Snapshot, existing: Environment | None) -> list[Version]:
    """List the release of the recipe that an environment was made from, if it was."""
    origin = made_from(snapshot.os, existing)
    recipe = find_recipe(snapshot.os, origin.recipe) if origin else None
    return [recipe.release] if recipe else []


def best_build(os: OsName, capability: Version, system: System = System()) -> Build | None:  # noqa: B008 (frozen)
    """Choose for a PC of which only this much is known. None where no release can use the card."""
    choice = choose_release(Snapshot(os, system, cards=(Card("", show(capability)),)))
    return choice.build if choice.gpu else None


def gpu_recipes(snapshot: Snapshot, every: bool = False) -> list[Recipe]:
    """List the default recipes that can use this PC's card, the best first. With `every`, the others too."""
    if has_no_card(snapshot):
        return []

    def drawbacks(recipe: Recipe) -> tuple[tuple[int, bool], bool]:
        # From Windows, the route to WSL2 has promised its release, and has the driver among its steps.
        counts_driver = snapshot.distribution is None
        return _risks(recipe, snapshot), counts_driver and needs_newer_driver(recipe.build(snapshot.os), snapshot)

    offered = [recipe for recipe in installable_recipes(snapshot) if every or recipe.is_default]
    fitting = [recipe for recipe in offered if _can_use_card(recipe, snapshot)]
    return sorted(fitting, key=drawbacks)  # among equals, the table's order stands


def cpu_recipe(snapshot: Snapshot, releases: Collection[Version] = ()) -> Recipe | None:
    """Give the recipe for the processor: of the newest of these releases, or else the default one.

    Where a release has none without CUDA, its recipe for the card is used with the CUDA left out.
    """
    installable = installable_recipes(snapshot)
    if releases:
        within = [recipe for recipe in installable if recipe.release in releases]
        return max(within, key=lambda recipe: (recipe.release, not recipe.cuda), default=None)
    return min(installable, key=lambda recipe: (not recipe.is_default, bool(recipe.cuda)), default=None)


def installable_recipes(snapshot: Snapshot) -> list[Recipe]:
    """List the recipes that this PC's processor and system can run, whatever its card."""
    system = snapshot.system
    if not is_x86_64(system) or below(parse(system.glibc), OLDEST_GLIBC):
        return []
    return [recipe for recipe in recipes(snapshot.os) if runs_on(recipe.build(snapshot.os), (), system)]


def is_x86_64(system: System) -> bool:
    """Whether the processor is, or may be, a 64-bit Intel or AMD one."""
    return system.machine.lower() in ("", "x86_64", "amd64")


def needs_newer_driver(build: Build, snapshot: Snapshot) -> bool:
    """Whether the installed driver is too old for the build's CUDA. With no driver, a new one will come anyway."""
    toolkit = find_toolkit(snapshot.os, build.cuda)
    return toolkit is not None and below(parse(snapshot.driver.version), parse(toolkit.driver_floor))


def cudnn_runs_on(recipe: Recipe, capability: Version) -> bool:
    return not below(capability, oldest_card(recipe.cudnn))


def _can_use_card(recipe: Recipe, snapshot: Snapshot) -> bool:
    if not recipe.cuda or not suits(recipe.build(snapshot.os), snapshot):
        return False
    # On Windows the tested libraries stand in for a cuDNN that has dropped the card.
    return recipe.takes_tested_libraries or cudnn_runs_on(recipe, main_capability(snapshot))


def _risks(recipe: Recipe, snapshot: Snapshot, uses_fusion: bool = True) -> tuple[int, bool]:
    """Rank how likely a recipe is to fail on this card, although nothing rules it out. Less is safer."""
    build = recipe.build(snapshot.os)
    capability = main_capability(snapshot)
    fusion_may_fail = uses_fusion and build.fusion_may_fail(capability, recipe.cudnn)
    return card_doubt(build, capability), fusion_may_fail or allocator_may_fail(build, snapshot)


def _kept_choice(snapshot: Snapshot, existing: Environment, best: Choice) -> Choice | None:
    """Keep an environment's recipe, unless it cannot use the card or is likelier to fail on it than the best.

    That a newer release has become possible is no reason: the user's programs are written for this one.
    """
    origin = made_from(snapshot.os, existing)
    recipe = find_recipe(snapshot.os, origin.recipe) if origin else None
    if origin is None or recipe is None or recipe not in installable_recipes(snapshot):
        return None
    if not origin.spec.gpu:
        return _on_processor(snapshot, [recipe.release])
    if origin.spec.tensorflow or not recipe.is_default:  # the user asked for this release, whatever the card
        return _choice_within(snapshot, [recipe.release])
    kept = Choice(recipe.build(snapshot.os), recipe in gpu_recipes(snapshot), recipe)
    if not best.gpu or best.recipe is None:
        return kept
    if origin.spec.recipe and (kept.gpu or not recipe.cuda):  # the user asked for it by name
        return kept
    uses_fusion = existing.hook is None or existing.hook.settings.uses_fusion
    if kept.gpu and _risks(recipe, snapshot, uses_fusion) <= _risks(best.recipe, snapshot):
        return kept
    return None


def _named_choice(snapshot: Snapshot, name: str, gpu: bool) -> Choice:
    for_card = gpu_recipes(snapshot, every=True) if gpu else []

    def is_usable(recipe: Recipe) -> bool:
        if recipe in for_card or not recipe.cuda:
            return True
        # Before CUDA 11, a build for the card may not import without CUDA, or may find one that computes wrongly.
        return not for_card and recipe.build(snapshot.os).cuda >= (11,)

    usable = list(filter(is_usable, installable_recipes(snapshot)))
    for recipe in usable:
        if recipe.name == name:
            return Choice(recipe.build(snapshot.os), recipe in for_card, recipe)
    words = _("The wizard has no recipe named {name} that can run on this PC. These can: {list}")
    raise InputError(words.format(name=name, list=", ".join(each.name for each in usable) or "-"))
