"""What the wizard offers after a live test that went wrong: the cure that it found, or the next thing to try."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from wizard.catalog.recipes import Recipe, find_recipe
from wizard.diagnose.choice import choose_release, gpu_recipes
from wizard.diagnose.codes import RemedyKey
from wizard.diagnose.driver import has_no_card
from wizard.diagnose.findings import Finding
from wizard.diagnose.origin import is_for_processor
from wizard.diagnose.outdated import flaws
from wizard.diagnose.rules import current_build
from wizard.errors import InputError
from wizard.i18n import N_, Text
from wizard.installed_files import EnvironmentSpec, Settings
from wizard.plan.changes import LinkNvrtc, PackageChange, SetCard
from wizard.plan.folders import default_folder, environment_at, new_folder, recipe_of
from wizard.plan.hook import saved_settings
from wizard.plan.job import Job
from wizard.plan.mend import mend_job, spec_of_chosen
from wizard.plan.model import Route, Target
from wizard.plan.own_commands import setup_command, wizard_command
from wizard.plan.private import private_job
from wizard.plan.routes import SYSTEM_STEPS, fresh_route, job_route, route_to
from wizard.plan.settings import settings_job
from wizard.plan.wishes import Addition
from wizard.plan.wsl_route import wsl_route
from wizard.snapshot import Snapshot

# Nothing that the wizard could install would help with these.
_IN_THE_USERS_HANDS = ("gpu-memory", "gpu-launch-timeout", "pagefile-too-small")


class Remedy(NamedTuple):
    """One offer, as a button and as a command. A route with no steps and no job means: run the test again."""

    button: Text
    why: Text
    route: Route
    choices: EnvironmentSpec
    command: str = ""

    @property
    def is_resumable(self) -> bool:
        """Whether a bookmark can bring its route back. One holds no packages to add."""
        return not (self.route.job and isinstance(self.route.job.wish, Addition))


_Offer = Callable[[Snapshot, Sequence[Finding]], Remedy | None]
"""Gives its remedy, or None or InputError where that does not apply or has been tried."""


def remedy(snapshot: Snapshot, findings: Sequence[Finding], cure: Settings | None = None) -> Remedy | None:
    """Give the one thing to do next. After a failure where the card was wanted there always is one.

    `cure` is the settings with which the test passed, where it needed any; Settings() means memory growth.
    """
    if cure is not None:
        with contextlib.suppress(InputError):  # a Python that the wizard leaves alone gets a new environment instead
            return _save_cure(snapshot, cure)
        with contextlib.suppress(InputError):
            return _new_environment(snapshot, findings)
    for offer in _offers(snapshot, findings):
        with contextlib.suppress(InputError):
            found = offer(snapshot, findings)
            if found:
                return found
    return None


def failed_in_a_library(snapshot: Snapshot, findings: Sequence[Finding]) -> bool:
    """Whether the tested CUDA and cuDNN might help, in a private Windows environment that has not tried them."""
    environment = snapshot.environment
    if snapshot.os != "windows" or environment is None or environment.kind != "private":
        return False
    recipe = find_recipe("windows", recipe_of(snapshot, environment) or "")
    if recipe and not recipe.takes_tested_libraries:
        return False
    suspect = any("tested-libraries" in each.record.remedies for each in _errors(findings))
    return suspect and "cudatoolkit" not in environment.conda_packages


def _offers(snapshot: Snapshot, findings: Sequence[Finding]) -> Iterator[_Offer]:
    """List what to try, in order: what the findings' own records name, and then every other way to the card."""
    errors = _errors(findings)
    if not errors:
        if any("memory-growth" in each.record.remedies for each in findings):
            yield _memory_growth
        return
    named = [key for error in errors for key in error.record.remedies]
    if has_no_card(snapshot) or is_for_processor(snapshot.environment):
        if "new-environment" in named:
            yield from (_restore, _new_environment)
        return
    yield _system_step
    if errors[0].has_code(*_IN_THE_USERS_HANDS):
        yield _test_again
        return
    yield from (_mend, _restore)
    yield from (_BY_KEY[key] for key in named if key in _BY_KEY)
    yield from (_new_environment, _other_release, _wsl, _step_by_step, _test_again)


def _errors(findings: Sequence[Finding]) -> list[Finding]:
    return [each for each in findings if each.severity == "error"]


def _save_cure(snapshot: Snapshot, cure: Settings) -> Remedy | None:
    job = settings_job(snapshot, cure)
    if not job.has_work:
        return None
    if cure == saved_settings(snapshot.environment):
        button = N_("Turn on memory growth")
        why = N_(
            "TensorFlow takes nearly all of the card's memory at once. With memory growth, it takes only what it "
            "needs. The wizard can turn that on for this environment."
        )
    else:
        button = N_("Save this setting")
        why = N_("The wizard can save the setting that worked, for every program in this environment.")
    command = wizard_command(snapshot, "verify", "--python", job.python, "--save-setting")
    return Remedy(Text(button), Text(why), job_route(snapshot, job), job.spec, command)


def _memory_growth(snapshot: Snapshot, _findings: Sequence[Finding]) -> Remedy | None:
    """Offer growth after a test that passed. One that failed has tried growth by itself."""
    if snapshot.environment is None or snapshot.environment.hook:
        return None
    return _save_cure(snapshot, Settings())


def _system_step(snapshot: Snapshot, _findings: Sequence[Finding]) -> Remedy | None:
    """Offer the guide, where the scan itself finds fault with the driver or the like. No environment can cure that."""
    route = _route_to_chosen(snapshot)
    if not route.steps:
        return None
    step = route.steps[0]
    command = wizard_command(snapshot, "check", *_python_option(snapshot))
    return Remedy(step.title, step.why, route, EnvironmentSpec(), command)


def _mend(snapshot: Snapshot, _findings: Sequence[Finding]) -> Remedy | None:
    found = flaws(snapshot)
    if not found:
        return None
    return _for_job(snapshot, mend_job(snapshot), N_("Mend this environment"), found[0].reason)


def _restore(snapshot: Snapshot, findings: Sequence[Finding]) -> Remedy | None:
    """Offer set-up or a repair again, where something that the wizard put there is gone or no longer fits."""
    if snapshot.environment is None:
        return None
    job = mend_job(snapshot)
    is_damaged = any(each.has_code("tf-install-broken", "tf-not-installed") for each in _errors(findings))
    has_drifted = any(isinstance(each, PackageChange | LinkNvrtc | SetCard) for each in job.planned)
    if not has_drifted and not (is_damaged and job.kind == "private"):
        return None
    why = Text(N_("The wizard can put back what this environment needs."))
    return _for_job(snapshot, job, N_("Mend this environment"), why)


def _repair(snapshot: Snapshot, _findings: Sequence[Finding]) -> Remedy | None:
    """Offer a repair of the user's own environment."""
    job = mend_job(snapshot)
    if job.kind == "private" or not job.has_work:
        return None
    route = job_route(snapshot, job)
    return Remedy(route.title, route.summary, route, job.spec, setup_command(snapshot, job))


def _tested_libraries(snapshot: Snapshot, findings: Sequence[Finding]) -> Remedy | None:
    if not failed_in_a_library(snapshot, findings):
        return None
    job = private_job(snapshot, replace(spec_of_chosen(snapshot), tested_libraries=True))
    why = N_("TensorFlow {tensorflow} was tested with CUDA 11.2 and cuDNN 8.1. The wizard can switch to exactly those.")
    return _for_job(snapshot, job, N_("Try the tested libraries"), Text(why, tensorflow=job.build.name))


def _new_environment(snapshot: Snapshot, _findings: Sequence[Finding]) -> Remedy | None:
    """Offer the best private environment to someone who has tested one of their own."""
    if snapshot.environment and snapshot.environment.kind == "private":
        return None
    choice = choose_release(snapshot)
    if choice.recipe is None:
        return None
    folder = default_folder(snapshot, choice.recipe.name)
    if environment_at(snapshot, folder):
        why = Text(N_("The wizard's own environment in {folder} has versions that fit."), folder=folder)
    else:
        why = Text(N_("The wizard can set up a new environment beside this one, with versions that fit."))
    return _for_job(snapshot, private_job(snapshot, EnvironmentSpec(folder)), N_("Set it up for me"), why)


def _other_release(snapshot: Snapshot, findings: Sequence[Finding]) -> Remedy | None:
    """Offer the best recipe whose release has not been tried."""
    refused = any(each.has_code("gpu-allocator-refused") for each in _errors(findings))
    recipe = next(_untried_recipes(snapshot, refused), None)
    if recipe is None:
        return None
    spec = replace(spec_of_chosen(snapshot), recipe=recipe.name)
    if refused and spec.folder:  # this environment cannot work as it is, and most of its files can stay
        why = N_("TensorFlow {tensorflow} reserves memory in another way. The wizard can switch to it.")
    else:
        spec = replace(spec, folder=new_folder(snapshot))
        why = N_("The wizard can set up TensorFlow {tensorflow} beside this environment, with other libraries.")
    job = private_job(snapshot, spec)
    return _for_job(snapshot, job, N_("Try TensorFlow {tensorflow}"), Text(why, tensorflow=job.build.name))


def _untried_recipes(snapshot: Snapshot, allocator_refused: bool) -> Iterator[Recipe]:
    """List the recipes for this card, except those of the tested release and of any private environment's."""
    fitting = gpu_recipes(snapshot)
    made = {recipe_of(snapshot, each) for each in snapshot.environments}
    tried = {recipe.release for recipe in fitting if recipe.name in made}
    current = current_build(snapshot)
    if current:
        tried.add(current.release)
    for recipe in fitting:
        if recipe.release not in tried and not (allocator_refused and recipe.build(snapshot.os).needs_virtual_memory):
            yield recipe


def _wsl(snapshot: Snapshot, _findings: Sequence[Finding]) -> Remedy:
    route = wsl_route(snapshot)
    command = wizard_command(snapshot, "setup", "--wsl")
    return Remedy(Text(N_("Try WSL2")), route.summary, route, EnvironmentSpec(), command)


def _step_by_step(snapshot: Snapshot, _findings: Sequence[Finding]) -> Remedy | None:
    route = fresh_route(snapshot)
    if not route.steps or route.target.environment(snapshot):  # the guide's environment has been made already
        return None
    why = Text(N_("The wizard can guide you through setting up each part by hand, in a new environment."))
    return Remedy(Text(N_("Go step by step")), why, route, EnvironmentSpec(), "tf-gpu-wizard")


def _test_again(snapshot: Snapshot, findings: Sequence[Finding]) -> Remedy:
    route = replace(_route_to_chosen(snapshot), steps=())
    command = wizard_command(snapshot, "verify", *_python_option(snapshot))
    return Remedy(Text(N_("Test again")), _errors(findings)[0].fixes[0], route, EnvironmentSpec(), command)


_BY_KEY: dict[RemedyKey, _Offer] = {
    "mend": _repair,
    "tested-libraries": _tested_libraries,
    "other-release": _other_release,
    "new-environment": _new_environment,
}


def _for_job(snapshot: Snapshot, job: Job, button: str, why: Text) -> Remedy:
    label = Text(button, tensorflow=job.build.name)
    return Remedy(label, why, job_route(snapshot, job), job.spec, setup_command(snapshot, job))


def _route_to_chosen(snapshot: Snapshot) -> Route:
    """Give the route that keeps the chosen Python as it is, with only the steps that concern the whole PC."""
    environment = snapshot.environment
    build = current_build(snapshot) or choose_release(snapshot).build
    if environment is None:
        return route_to(snapshot, "keep-tensorflow", Target(build, "", "", left_to_user=()))
    target = Target(build, environment.python, environment.prefix, left_to_user=SYSTEM_STEPS)
    return route_to(snapshot, "keep-tensorflow", target)


def _python_option(snapshot: Snapshot) -> tuple[str, ...]:
    return ("--python", snapshot.selected) if snapshot.selected else ()
