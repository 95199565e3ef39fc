"""The job that builds a private environment: a spec becomes a lock, and the lock against what is installed, a job."""

from collections.abc import Iterator
from dataclasses import replace

from wizard.catalog.builds import TENSORFLOW_PACKAGES
from wizard.catalog.recipes import Pin, is_nvidia
from wizard.diagnose.choice import choose_release
from wizard.diagnose.origin import is_in_tf1_mode, made_from
from wizard.errors import InputError
from wizard.i18n import _
from wizard.installed_files import EnvironmentSpec, Marker
from wizard.plan import changes, folders
from wizard.plan.cautions import private_cautions
from wizard.plan.hook import (
    hook_changes,
    libdevice_links,
    nvrtc_links,
    private_hook,
    safe_settings,
    saved_settings,
    setting_changes,
)
from wizard.plan.job import Job, Link, described
from wizard.plan.lock import Lock, lock_for, own_wheels, with_python
from wizard.plan.moving import move_changes
from wizard.plan.sharing import KeepInStore, size_with_store
from wizard.plan.shortcuts import notebook_folder, place_in_documents, shortcuts_for
from wizard.plan.tf1_mode import TurnOnTf1Mode
from wizard.quoting import join
from wizard.snapshot import Environment, Snapshot
from wizard.versions import parse, show


def private_job(snapshot: Snapshot, choices: EnvironmentSpec = EnvironmentSpec()) -> Job:  # noqa: B008 (frozen)
    """Plan a new private environment, or bring the one in that folder up to date. InputError where none can run."""
    prefix = choices.folder or _default_folder(snapshot, choices)
    existing = folders.environment_at(snapshot, prefix)
    if existing and existing.kind != "private":
        existing = None  # the checks before set-up refuse such a folder
    choice = choose_release(snapshot, choices, existing)
    origin = made_from(snapshot.os, existing)
    spec = _with_earlier_wishes(choices, origin, choice.recipe.name if choice.recipe else None)
    lock = lock_for(snapshot, choice, spec)
    if existing and origin and origin.files:
        lock = _with_own_wheels(lock, existing, origin)
    return replace(plan_job(snapshot, lock, prefix, existing), spec=choices)


def plan_job(snapshot: Snapshot, lock: Lock, prefix: str, existing: Environment | None) -> Job:
    """Plan the way from what is in that folder, if anything, to the lock."""
    os = snapshot.os
    if existing:
        _require_same_mode(lock, existing)
        _require_same_python(lock, existing)
    site_packages = folders.site_packages_in(os, prefix, lock.recipe.python)
    origin = made_from(os, existing)
    lacking = [pin for pin in lock.pins if _is_lacking(pin, lock, existing, origin)]
    stale = _stale_packages(lock, existing, origin)
    settings = safe_settings(snapshot, existing, lock.build, lock.spec.card) if lock.gpu else saved_settings(existing)
    rivals = [name for name in TENSORFLOW_PACKAGES if all(pin.name != name for pin in lock.pins)]
    marker = replace(lock.marker(), notebooks=place_in_documents(snapshot, prefix, origin) if lock.spec.extras else "")
    job = Job(
        kind="private",
        os=os,
        build=lock.build,
        prefix=prefix,
        python=folders.python_in(os, prefix),
        python_version=lock.recipe.python,
        site_packages=site_packages,
        hook=private_hook(lock.build, settings),
        gpu=lock.gpu,
        pins=lock.pins,
        removals=(*rivals, *stale),
        constraints=lock.constraints,
        extras=lock.spec.extras,
        shortcuts=shortcuts_for(snapshot, prefix, lock.spec.extras, marker),
        owner_only=os == "windows" and prefix.startswith(join(os, snapshot.system.system_drive, folders.USUAL_NAME)),
        distribution=snapshot.distribution,
        size=size_with_store(snapshot, lacking),
        cautions=tuple(private_cautions(snapshot, lock, prefix, existing)),
        reinstall=tuple(pin.name for pin in lacking if existing and pin.group == "extras"),
        links=_links(lock, prefix, site_packages),
        spec=lock.spec,
        marker=marker,
        notebooks=notebook_folder(snapshot, prefix, marker) if marker.notebooks else None,
    )
    if existing and existing.tensorflow:
        planned = list(_changes_to_existing(job, lock, existing, lacking, stale))
    else:
        planned = list(_changes_for_new(job, lock))
    if job.notebooks and changes.AddExtras() in planned:
        planned.insert(planned.index(changes.AddExtras()) + 1, changes.AddNotebookFolder(job.notebooks))
    planned += move_changes(existing)
    if lock.has_own_wheels:
        planned += changes.BuildFromSource.of(lacking)
    if lacking:
        planned.append(KeepInStore())
    planned += setting_changes(snapshot, saved_settings(existing), job.hook.settings)
    names = tuple(each.name for each in job.shortcuts)
    planned += [changes.HoldVersions(), changes.AddShortcuts(names, os == "windows" or bool(snapshot.distribution))]
    return described(job, planned)


def _default_folder(snapshot: Snapshot, spec: EnvironmentSpec) -> str:
    """Give a version, or a wish for the processor, a folder of its own, so that it never replaces another."""
    if spec.recipe or (spec.tensorflow is None and spec.gpu):
        return folders.default_folder(snapshot, spec.recipe)
    lock = lock_for(snapshot, choose_release(snapshot, spec), spec)
    return folders.folder_for_release(snapshot, lock.recipe, lock.gpu)


def _with_own_wheels(lock: Lock, existing: Environment, origin: Marker) -> Lock:
    """Keep the wheels from a project, a lock file or added packages, as long as the recipe stays."""
    if origin.recipe != lock.recipe.name:
        if origin.spec.made_for:
            words = _(
                "{path} was made for a project or from a lock file, and keeps its TensorFlow. Choose a new folder."
            )
            raise InputError(words.format(path=existing.prefix))
        return lock
    wheels = {pin.name: pin for pin in own_wheels(origin)}
    if lock.spec.extras and not origin.spec.extras:
        wheels = {pin.name: pin for pin in lock.pins if pin.group == "extras"} | wheels
    lock = with_python(lock, parse(existing.version)[:2]) or lock
    return lock.with_wheels(list(wheels.values()))


def _links(lock: Lock, prefix: str, site_packages: str) -> tuple[Link, ...]:
    if lock.gpu and lock.recipe.conda_libraries:
        return libdevice_links(lock.build, prefix)
    return nvrtc_links(lock.build, lock.cudnn, site_packages)


def _with_earlier_wishes(spec: EnvironmentSpec, origin: Marker | None, recipe: str | None) -> EnvironmentSpec:
    """Add what the environment was given before, since running set-up again takes no part of it away."""
    if spec.recipe:
        spec = replace(spec, tensorflow=None)
    if origin is None:
        return spec
    if spec.recipe is None and spec.tensorflow is None:
        spec = replace(spec, tensorflow=origin.spec.tensorflow, gpu=spec.gpu and origin.spec.gpu)
    named_before = origin.spec.recipe if origin.spec.recipe == recipe and not spec.tensorflow else None
    return replace(
        spec,
        extras=spec.extras or origin.spec.extras,
        tested_libraries=spec.tested_libraries or origin.spec.tested_libraries,
        recipe=spec.recipe or named_before,
        project=origin.spec.project,
        lock=origin.spec.lock,
        packages=origin.spec.packages,
        tf1_mode=origin.spec.tf1_mode,
    )


def _require_same_mode(lock: Lock, existing: Environment) -> None:
    """Refuse to turn TensorFlow 1 mode on or off, since the packages of the two are of different years."""
    if existing.tensorflow is None or is_in_tf1_mode(existing) == lock.spec.tf1_mode:
        return
    if lock.spec.tf1_mode:
        words = _("{path} was set up without TensorFlow 1 mode. Choose a new folder.")
    else:
        words = _("{path} is in TensorFlow 1 mode. Add --tf1-mode, or choose a new folder.")
    raise InputError(words.format(path=existing.prefix))


def _require_same_python(lock: Lock, existing: Environment) -> None:
    """Refuse to change an environment's Python, which would orphan every package that the user has added."""
    found = parse(existing.version)[:2]
    if found and found != lock.recipe.python:
        words = _("{path} holds Python {found}, and this set-up needs {needed}. Choose a new folder.")
        raise InputError(words.format(path=existing.prefix, found=show(found), needed=show(lock.recipe.python)))


def _is_lacking(pin: Pin, lock: Lock, existing: Environment | None, origin: Marker | None) -> bool:
    if existing is None:
        return True
    if pin.is_tool:
        return False
    if pin.subdir:
        return pin.name not in existing.conda_packages
    installed = existing.all_packages.get(pin.name)
    keeps_recipe = origin is not None and origin.recipe == lock.recipe.name
    if pin.group == "extras" and keeps_recipe and not lock.spec.lock:
        return installed is None  # the user is free to update those
    return installed != pin.version


def _stale_packages(lock: Lock, existing: Environment | None, origin: Marker | None) -> tuple[str, ...]:
    """List what an earlier recipe installed and this one has no use for. What the user has changed since is theirs."""
    if existing is None or origin is None or origin.recipe == lock.recipe.name:
        return ()
    needed = {pin.name for pin in lock.pins} | set(TENSORFLOW_PACKAGES)
    untouched = (name for name, version in origin.packages.items() if existing.all_packages.get(name) == version)
    return tuple(sorted(name for name in untouched if name not in needed))


def _changes_for_new(job: Job, lock: Lock) -> Iterator[changes.PlannedChange]:
    yield changes.CreateEnvironment(job.python_version, lock.tensorflow.version, job.prefix)
    if lock.gpu:
        yield changes.AddNvidiaLibraries(lock.cuda, lock.cudnn)
    if lock.spec.tf1_mode:
        yield TurnOnTf1Mode()
    if job.extras:
        yield changes.AddExtras()


def _changes_to_existing(
    job: Job, lock: Lock, existing: Environment, lacking: list[Pin], stale: tuple[str, ...]
) -> Iterator[changes.PlannedChange]:
    assert existing.tensorflow
    old = existing.tensorflow
    new = lock.tensorflow
    if (old.package, old.version) == (new.name, new.version):
        yield changes.RestoreEnvironment(new.version, job.prefix)
    else:
        yield changes.ReplaceTensorFlow(old.package, old.version, new.name, new.version)
    if stale:
        yield changes.RemoveStalePackages(stale)
    if any(is_nvidia(pin) and "nvrtc" not in pin.name for pin in lacking):
        yield changes.AddNvidiaLibraries(lock.cuda, lock.cudnn)
    elif job.links and not lock.recipe.conda_libraries and _misses_nvrtc(existing, lacking):
        yield changes.LinkNvrtc()
    if any(pin.name == "jupyterlab" and pin.name not in existing.all_packages for pin in lacking):
        yield changes.AddExtras()
    yield from hook_changes(existing.hook, job.hook, job.site_packages)
    for pin in lacking:
        yield changes.PackageChange(pin.name, existing.all_packages.get(pin.name), pin.version)


def _misses_nvrtc(existing: Environment, lacking: list[Pin]) -> bool:
    is_unfound = any(load.role == "nvrtc" and load.state != "ok" for load in existing.loads or ())
    return is_unfound or any("nvrtc" in pin.name for pin in lacking)
