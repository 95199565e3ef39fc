"""Where the guided routes lead: which release, in which Python."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from wizard.catalog.builds import Build, builds
from wizard.diagnose.cards import runs_on, suits
from wizard.diagnose.choice import choose_release
from wizard.diagnose.environment import LONGEST_SITE_PACKAGES
from wizard.diagnose.library_rules import build_for_libraries, libraries_fit
from wizard.diagnose.rules import current_build
from wizard.plan.folders import environment_at, numbered
from wizard.plan.model import RouteKey, Target
from wizard.plan.python_steps import base_python, can_hold
from wizard.quoting import join
from wizard.snapshot import Environment, Snapshot
from wizard.versions import parse

_ROOM_BELOW_HOME = 40
"""Characters for the environment's name and its Lib\\site-packages."""


def gpu_targets(snapshot: Snapshot) -> Iterator[tuple[RouteKey, Target]]:
    """List the ways to the card, the one that changes least first."""
    environment = snapshot.environment
    best = choose_release(snapshot).build
    current = current_build(snapshot)
    if environment is None or current is None or not suits(current, snapshot):
        yield "fresh", _in_chosen_or_new(snapshot, best)
        yield from _keeping_libraries(snapshot)
        return
    fits = libraries_fit(snapshot, current)
    # The Store's Python cannot be led to libraries that it does not find by itself.
    is_usable = environment.base_python is not None and (fits or not environment.from_store)
    yield "keep-tensorflow", _in(environment, current) if is_usable else in_new_environment(snapshot, current)
    if not fits:
        yield from _keeping_libraries(snapshot)
    if current.release != best.release:
        yield "fresh", in_new_environment(snapshot, best)


def cpu_target(snapshot: Snapshot) -> Target:
    """Keep the installed TensorFlow if it runs. Else take the best release, or a later one for a Python here."""
    environment = snapshot.environment
    # The CPU packages of a release support the same Pythons on every system.
    every = [replace(build, os=snapshot.os) for build in builds("linux") if runs_on(build, (), snapshot.system)]
    if environment and environment.tensorflow and environment.base_python:
        release = parse(environment.tensorflow.version)[:2]
        if snapshot.system.avx is not False or release <= every[0].release:
            build = next((build for build in every if build.release <= release), every[-1])
            return replace(_in(environment, build), gpu=False)
    best = choose_release(snapshot).build
    not_older = (build for build in every if build.release >= best.release)
    build = next((build for build in not_older if base_python(snapshot, build)), best)
    return replace(_in_chosen_or_new(snapshot, build), gpu=False)


def in_new_environment(snapshot: Snapshot, build: Build) -> Target:
    """Aim at a virtual environment named for the release. One that the user has begun there already is kept."""
    os = snapshot.os
    system = snapshot.system
    is_awkward = not system.home_is_ascii or len(system.home) > LONGEST_SITE_PACKAGES - _ROOM_BELOW_HOME
    parent = system.system_drive if os == "windows" and is_awkward else system.home

    def is_available(prefix: str) -> bool:
        found = environment_at(snapshot, prefix)
        return found is None or can_hold(found, build)

    prefixes = (join(os, parent, numbered(f"tf-gpu-{build.name}", number)) for number in count(1))
    prefix = next(filter(is_available, prefixes))
    python = join(os, prefix, "Scripts", "python.exe") if os == "windows" else join(os, prefix, "bin", "python")
    return Target(build, python, prefix)


def _keeping_libraries(snapshot: Snapshot) -> Iterator[tuple[RouteKey, Target]]:
    matching = build_for_libraries(snapshot)
    if matching and suits(matching, snapshot):
        yield "keep-libraries", _in_chosen_or_new(snapshot, matching)


def _in_chosen_or_new(snapshot: Snapshot, build: Build) -> Target:
    """Aim at the chosen environment if it suits and is the user's own, so that the system's Python stays untouched."""
    environment = snapshot.environment
    if environment and environment.kind in ("venv", "conda") and can_hold(environment, build):
        is_conda_base = environment.kind == "conda" and "envs" not in environment.prefix.replace("\\", "/").split("/")
        too_deep = snapshot.system.long_paths is False and environment.site_packages_length > LONGEST_SITE_PACKAGES
        if not is_conda_base and not too_deep:
            return _in(environment, build)
    return in_new_environment(snapshot, build)


def _in(environment: Environment, build: Build) -> Target:
    return Target(build, environment.python, environment.prefix)
