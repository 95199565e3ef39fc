"""The job that builds the environment that a project needs."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from wizard.catalog.recipes import Pin
from wizard.catalog.wanted import wanted_version
from wizard.diagnose.choice import choose_for_project, choose_release
from wizard.diagnose.origin import made_from
from wizard.errors import InputError
from wizard.i18n import N_, Text, _
from wizard.installed_files import EnvironmentSpec
from wizard.plan import changes, folders, language_data, tf1_mode
from wizard.plan.card_number import with_card_choice
from wizard.plan.github import TakeFromGitHub
from wizard.plan.graphviz import AddGraphviz, with_graphviz
from wizard.plan.job import Job, described
from wizard.plan.lock import Lock, lock_for, recipe_with, with_python
from wizard.plan.lock_file import LockFile, lock_from_file
from wizard.plan.model import Route
from wizard.plan.needs import card_offer, plan_needs
from wizard.plan.needs_findings import OF_ITS_TIME
from wizard.plan.outdated_pins import with_free_companions
from wizard.plan.private import plan_job
from wizard.plan.project_paths import folder_name_for, path_on, path_within, project_folder
from wizard.plan.windows_ties import wsl_cautions
from wizard.plan.wishes import ProjectWish, day_of_code
from wizard.plan.wsl_route import wsl_route
from wizard.project.language_data import model_named
from wizard.project.model import Needs, Option
from wizard.project.python_2 import FIRST_WITHOUT_LIB2TO3
from wizard.project.wording import evidence_words, unread_words
from wizard.quoting import command_line
from wizard.snapshot import Environment, Snapshot
from wizard.versions import parse, show

_MOST_UNREAD = 5
_EARLIEST_STEP_BACK = (2, 10)
"""Each release takes a search of its own. A project that needs an earlier one shows that in its files."""


def project_job(snapshot: Snapshot, choices: EnvironmentSpec, needs: Needs) -> Job:
    """Plan a project's environment as far as can be done with no network. InputError where none can run."""
    written_for = tf1_mode.written_for(needs) if choices.tf1_mode else None
    if choices.tf1_mode:
        needs = tf1_mode.as_in_mode(needs)
    options = {option.release: option for option in needs.options_on(snapshot.os)}
    if not options:
        raise InputError(why_no_version(needs))
    spec = replace(choices, project=path_on(snapshot.os, needs.path) or None)
    prefix = choices.folder or _default_folder(snapshot, spec)
    existing = _private_at(snapshot, prefix)
    kept = parse(existing.tensorflow.version)[:2] if existing and existing.tensorflow else ()
    choice = choose_for_project(snapshot, [kept] if kept in options else options, needs.newest_then, spec)
    option = options[choice.build.release]
    origin = made_from(snapshot.os, existing)
    spec = replace(spec, tensorflow=option.tensorflow, extras=spec.extras or bool(origin and origin.spec.extras))
    locks = _locks(lock_for(snapshot, choice, spec), needs, option, existing, written_for)
    wish = ProjectWish(needs, snapshot, locks, option.tensorflow, existing, choice.is_for_age)
    tensorflow = replace(locks[0].tensorflow, version=option.tensorflow)
    forecast = [tensorflow if pin == locks[0].tensorflow else pin for pin in locks[0].pins]
    job = _job_for(wish, replace(locks[0], pins=tuple(forecast)), prefix, choices)
    packages = with_free_companions(needs, option.release).packages
    requirements = tuple(each.requirement for each in packages if not each.url)
    planned = [each for each in job.planned if not isinstance(each, changes.PackageChange)]
    if requirements:
        planned.insert(1, changes.AddPackages(requirements))
    planned += map(TakeFromGitHub, needs.from_github)
    return described(replace(job, requirements=(f"tensorflow=={option.tensorflow}", *requirements), wish=wish), planned)


def earlier_wishes(wish: ProjectWish) -> Iterator[ProjectWish]:
    """Give the wish on each earlier release that the project allows and that uses the card alike, the newest first."""
    planned = wish.locks[0]
    for option in wish.needs.options_on(wish.snapshot.os):
        if not _EARLIEST_STEP_BACK <= option.release < planned.recipe.release:
            continue
        spec = replace(planned.spec, tensorflow=option.tensorflow)
        choice = choose_release(wish.snapshot, spec, releases=[option.release])
        if choice.recipe and choice.recipe.release == option.release and choice.gpu == planned.gpu:
            locks = _locks(lock_for(wish.snapshot, choice, spec), wish.needs, option, wish.existing)
            yield replace(wish, locks=locks, tensorflow=option.tensorflow, is_for_age=False)


def resolved_job(job: Job, wish: ProjectWish, lock: Lock, wheels: Sequence[Pin], cautions: Sequence[Text]) -> Job:
    """Plan a project's job again, with the wheels that the look-up found, which may be of an earlier release."""
    wish = next(each for each in chain([wish], earlier_wishes(wish)) if each.locks[0].build == lock.build)
    lock = with_graphviz(lock.with_wheels(wheels), wish)
    resolved = _job_for(wish, lock, job.prefix, job.spec)
    planned = list(resolved.planned)
    planned += [AddGraphviz() for pin in lock.pins if pin.group == "graphviz"]
    usual = {pin.name for each in wish.locks for pin in each.pins}
    if added := tuple(f"{pin.name} {pin.version}" for pin in lock.pins if pin.subdir and pin.name not in usual):
        planned.append(changes.AddCondaBuilds(added))
    if not (wish.existing and wish.existing.tensorflow):  # there, every change is listed already
        named = {each.name for each in wish.needs.packages}
        planned += [changes.PackageChange(pin.name, None, pin.version) for pin in wheels if pin.name in named]
    return described(replace(resolved, cautions=(*resolved.cautions, *cautions)), planned)


def locked_job(snapshot: Snapshot, choices: EnvironmentSpec, file: LockFile, needs: Needs | None = None) -> Job:
    """Plan the environment that a lock file lists. With `needs`, it is named for that project and opens there."""
    spec = replace(choices, project=path_on(snapshot.os, needs.path) if needs else None)
    lock = lock_from_file(snapshot, spec, file)
    prefix = choices.folder or _default_folder(snapshot, lock.spec)
    job = plan_job(snapshot, lock, prefix, _private_at(snapshot, prefix))
    planned = list(job.planned)
    planned.insert(1, changes.FollowLockFile(choices.lock or "", len(lock.wheels)))
    job = described(replace(job, spec=choices), planned)
    if needs is None:
        return job
    cautions = (language_data.left_out(job, each) for each in needs.language_data)
    return _serving(replace(job, cautions=(*job.cautions, *cautions)), needs)


def wsl_forecast(snapshot: Snapshot, choices: EnvironmentSpec, tensorflow: str, name: str | None) -> Route:
    """Give the route through WSL2 for a project or a lock file. Its job is planned in earnest from inside."""
    folder = choices.folder or f"~/{folder_name_for(choices.made_for)}"
    route = version_in_wsl(
        snapshot, replace(choices, folder=folder, tensorflow=tensorflow, project=None, lock=None, packages=()), name
    )
    assert route.job
    return replace(route, job=replace(route.job, spec=choices))


def project_in_wsl(snapshot: Snapshot, spec: EnvironmentSpec, needs: Needs, distribution: str | None) -> Route:
    """Give the route through WSL2 for these needs. Raises InputError where no release fits them."""
    way = plan_needs(replace(snapshot, os="wsl"), tf1_mode.as_in_mode(needs) if spec.tf1_mode else needs).plan
    if way is None:
        raise InputError(why_no_version(needs))
    route = wsl_forecast(snapshot, spec, way.tensorflow, distribution)
    assert route.job
    return replace(route, job=replace(route.job, cautions=(*route.job.cautions, *wsl_cautions(needs))))


def version_in_wsl(snapshot: Snapshot, choices: EnvironmentSpec, name: str | None) -> Route:
    """Give the route through WSL2 for a version. The forecast is of its release; the patch is planned from inside."""
    release = show(wanted_version(choices.tensorflow)[:2]) if choices.tensorflow else None
    route = wsl_route(snapshot, replace(choices, tensorflow=release), name)
    assert route.job
    return replace(route, job=replace(route.job, spec=choices))


def _job_for(wish: ProjectWish, lock: Lock, prefix: str, choices: EnvironmentSpec) -> Job:
    recipe = recipe_with(lock.recipe, lock.recipe.python, lock.tensorflow.version)
    lock = replace(lock, recipe=recipe, spec=replace(lock.spec, tensorflow=recipe.version))
    job = plan_job(wish.snapshot, lock, prefix, wish.existing)
    cautions = (
        *job.cautions,
        *_card_cautions(wish, lock),
        *_age_cautions(wish, lock),
        *_python_cautions(wish, lock),
        *_project_cautions(wish.needs, job),
        *(wsl_cautions(wish.needs) if wish.snapshot.os == "wsl" else ()),
    )
    job = _serving(replace(job, spec=choices, cautions=cautions), wish.needs)
    return described(job, [*job.planned, *language_data.planned_downloads(wish.needs.language_data)])


def _serving(job: Job, needs: Needs) -> Job:
    """Give the job with the project's modules to test, its own packages within reach, and what its code needs."""
    folder = project_folder(path_on(job.os, needs.path))
    own = tuple(path_within(job.os, folder, each) for each in needs.own_packages)
    loose = tuple(path_within(job.os, folder, each) for each in needs.own_modules)
    job = replace(job, modules=needs.modules, imported_names=needs.imported_names, own_packages=(*loose, *own))
    planned = [*job.planned, *map(changes.LinkOwnPackage, own)]
    if needs.own_name:
        job = replace(job, renamed_packages=((needs.own_name, folder),))
        planned.append(changes.LinkOwnPackage(folder))
    if loose:
        planned.append(changes.LinkOwnModules(tuple(each.rpartition("/")[2] for each in needs.own_modules)))
    if needs.python_2 and job.python_version < FIRST_WITHOUT_LIB2TO3:
        job = replace(job, python_2_folder=path_within(job.os, folder, needs.top))
        planned.append(changes.TranslatePython2(job.python_2_folder))
    return with_card_choice(described(job, planned), needs)


def _private_at(snapshot: Snapshot, prefix: str) -> Environment | None:
    """Give the private environment in a folder. The checks before set-up refuse a folder with any other."""
    existing = folders.environment_at(snapshot, prefix)
    return existing if existing and existing.kind == "private" else None


def _default_folder(snapshot: Snapshot, spec: EnvironmentSpec) -> str:
    """Give the folder of the environment that was made for this same wish, or else a new one."""
    for environment in snapshot.environments:
        origin = made_from(snapshot.os, environment)
        is_alike = origin and (origin.spec.gpu, origin.spec.tf1_mode) == (spec.gpu, spec.tf1_mode)
        if origin and is_alike and _is_for_the_same(snapshot, origin.spec, spec):
            return environment.prefix
    name = folder_name_for(spec.made_for) + ("-tf1" if spec.tf1_mode else "")
    return folders.new_folder(snapshot, name if spec.gpu or spec.lock else f"{name}-cpu")


def _is_for_the_same(snapshot: Snapshot, earlier: EnvironmentSpec, spec: EnvironmentSpec) -> bool:
    if spec.tensorflow and parse(spec.tensorflow)[:2] != parse(earlier.tensorflow)[:2]:
        return False
    if spec.project:
        return folders.same_path(snapshot.os, earlier.project or "", spec.project)
    return (earlier.lock, earlier.packages) == (spec.lock, spec.packages)


def _locks(
    lock: Lock, needs: Needs, option: Option, existing: Environment | None, stands_for: Option | None = None
) -> tuple[Lock, ...]:
    """Give the lock on each Python that the project allows and the wizard has; its own where there is no such."""
    lock = replace(lock, day=day_of_code(needs, lock.recipe, existing, stands_for.release if stands_for else ()))
    pythons = sorted(map(parse, option.pythons), key=lambda python: python != lock.recipe.python)
    if existing and parse(existing.version)[:2] in pythons:
        pythons = [parse(existing.version)[:2]]
    return tuple(filter(None, (with_python(lock, python) for python in pythons))) or (lock,)


def _card_cautions(wish: ProjectWish, lock: Lock) -> Iterator[Text]:
    """Explain TensorFlow 1 mode, or offer the way by which a project on the processor could reach the card."""
    if lock.spec.tf1_mode:
        yield from tf1_mode.cautions(wish.needs)
    elif lock.spec.project and not lock.gpu and (offer := card_offer(wish.snapshot, wish.needs)):
        yield offer


def _age_cautions(wish: ProjectWish, lock: Lock) -> Iterator[Text]:
    if wish.is_for_age and not wish.existing:
        yield OF_ITS_TIME(day=wish.needs.last_changed, tensorflow=show(lock.recipe.release)).title


def _python_cautions(wish: ProjectWish, lock: Lock) -> Iterator[Text]:
    python = show(lock.recipe.python)
    options = wish.needs.options_on(wish.snapshot.os)
    allowed = next(option.pythons for option in options if option.release == lock.recipe.release)
    if python not in allowed:
        words = N_("The project asks for Python {wanted}, which the wizard cannot install. It takes {python}.")
        yield Text(words, wanted=allowed[0], python=python)


def _project_cautions(needs: Needs, job: Job) -> Iterator[Text]:
    """Say what of the project's wishes the job does not follow."""
    for evidence in needs.evidence:
        if evidence.overruled and evidence.kind not in ("hint", "optional"):
            yield Text(N_("This cannot be met together with the rest: {evidence}"), evidence=evidence_words(evidence))
    yield from map(unread_words, needs.unread[:_MOST_UNREAD])
    from_github = {each.source.address for each in needs.from_github}
    for source in (each for each in needs.sources if each.address not in from_github and not model_named(each.address)):
        if source.kind in ("index", "channel"):
            words = N_("{place} names another package server, {address}. The wizard takes nothing from it.")
            yield Text(words, place=source.place.words, address=source.address)
        elif source.kind == "local" or all(each.place != source.place for each in needs.packages if each.url):
            words = N_("{place} installs {address}, which would run its code. The wizard leaves that to you.")
            yield Text(words, place=source.place.words, address=source.address)
    for package in needs.packages:
        if re.match(r"[\w+]+://", package.url) and package.url not in from_github:
            words = N_(
                "{name} is left out, as it comes from outside the package index. If you trust it, run: {command}"
            )
            command = command_line(job.os, job.python, "-m", "pip", "install", package.url)
            yield Text(words, name=package.name, command=command)
    for script in needs.build_scripts:
        words = N_(
            "The project has code to compile, which the wizard leaves to you. With a C++ compiler installed, "
            "run this in {folder}: {command}"
        )
        folder = path_within(job.os, project_folder(path_on(job.os, needs.path)), posixpath.dirname(script))
        command = command_line(job.os, job.python, "setup.py", "build_ext", "--inplace")
        yield Text(words, folder=folder, command=command)
    if needs.cython_files and not needs.build_scripts:
        words = N_(
            "The project has code to compile, such as {file}. The wizard installs Cython, and leaves the compiling to "
            "you. It needs a C++ compiler, and the project's README usually gives the command."
        )
        yield Text(words, file=needs.cython_files[0])
    if hosted := needs.hosted_import:
        words = N_(
            "{place} imports {module}, which exists only on Colab's or Kaggle's servers. If the program stops there, "
            "remove that import and the lines that use it."
        )
        yield Text(words, place=hosted.place.words, module=hosted.module)
    if needs.other_backend:
        words = N_('{place} sets KERAS_BACKEND to another framework. To compute with TensorFlow, make it "tensorflow".')
        yield Text(words, place=needs.other_backend.words)
    if needs.old_history_key and job.build.release >= (2,):
        words = N_(
            '{place} reads history["acc"], which fails after the training. '
            'Write "accuracy" and "val_accuracy" in place of "acc" and "val_acc".'
        )
        yield Text(words, place=needs.old_history_key.words)
    unknown = [each.module for each in needs.unknown_imports]
    if unknown:
        words = N_("The code also imports {list}. The wizard does not know from which packages, and guesses none.")
        yield Text(words, list=", ".join(unknown))


def why_no_version(needs: Needs) -> str:
    reasons = " ".join(str(evidence_words(each)) for each in needs.evidence[:1])
    words = _("No TensorFlow for this system fits the project. {reason} To choose a version, add --tensorflow.")
    return words.format(reason=reasons)
