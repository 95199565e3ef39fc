"""The job that repairs an environment that the user already has, by changing as little of it as will do."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from wizard.catalog.builds import GPU_PACKAGE_STUB, TENSORFLOW_PACKAGES, Build, builds, find_build, last_on_windows
from wizard.catalog.downloads import Size, size_of
from wizard.catalog.recipes import OLDEST_PYTHON, recipes
from wizard.diagnose.cards import suits
from wizard.diagnose.causes.condition import HALF_CHANGED, UNREADABLE
from wizard.diagnose.causes.neighbours import DEPENDENCY_GONE
from wizard.diagnose.causes.python import (
    BUILT_FOR_NUMPY_1,
    KERAS_CANNOT_SAVE,
    NEEDS_UPDATE_FOR_NUMPY_2,
    PACKAGE_UNEXPECTED,
)
from wizard.diagnose.choice import choose_release
from wizard.diagnose.driver import has_no_card
from wizard.diagnose.environment import mixed_packages
from wizard.diagnose.findings import Finding
from wizard.diagnose.library_state import Loading
from wizard.diagnose.packages import installed_findings, needed_pins, with_keras_for_numpy_1
from wizard.diagnose.plugins import DIRECTML
from wizard.diagnose.rules import current_build
from wizard.diagnose.situation import LOCK_TOOLS, situation_of
from wizard.errors import InputError
from wizard.i18n import N_, Text, _
from wizard.installed_files import ADDED_LIBRARIES
from wizard.plan import changes
from wizard.plan.cautions import release_cautions, unproven_libraries
from wizard.plan.folders import is_inside
from wizard.plan.hook import (
    hook_changes,
    hook_for,
    libdevice_links,
    nvrtc_links,
    safe_settings,
    saved_settings,
    setting_changes,
)
from wizard.plan.job import Job, described
from wizard.plan.moving import move_changes
from wizard.plan.own_commands import wizard_command
from wizard.plan.repair_libraries import Libraries, libraries_for
from wizard.plan.sizes import size_of_pins, total_size
from wizard.quoting import join
from wizard.snapshot import Environment, Snapshot, TensorFlow
from wizard.versions import parse, show


@dataclass(frozen=True)
class _Aim:
    """The TensorFlow that the environment will have afterwards."""

    build: Build
    package: str
    version: str
    companions: tuple[str, ...]
    """The requirements that make NumPy, protobuf and Keras fit it."""
    is_replacement: bool
    plugins: tuple[str, ...] = ()
    """Those that must go."""


def repair_job(snapshot: Snapshot) -> Job:
    """Plan the repair of the chosen Python. It may have no work; InputError means that a repair cannot help."""
    try:
        return _plan_repair(snapshot)
    except InputError as reason:
        release = _release_to_keep(snapshot)
        if release:
            words = _("{reason} For TensorFlow {tensorflow} in an environment of its own, run: {command}")
            command = wizard_command(snapshot, "setup", "--tensorflow", release)
            raise InputError(words.format(reason=reason, tensorflow=release, command=command)) from None
        words = _("{reason} Set up a private environment instead, or go step by step.")
        raise InputError(words.format(reason=reason)) from None


def own_site_packages(environment: Environment) -> str | None:
    """Give the folder for this environment's packages; None for the system's Python and the Store's."""
    if environment.from_store or environment.base_python is None or environment.prefix in ("/usr", "/"):
        return None
    return next((each for each in environment.site_packages if is_inside(each, environment.prefix)), None)


def _release_to_keep(snapshot: Snapshot) -> str | None:
    """Name the installed release, if it can use this card, so that the way out of a repair leads to the same one."""
    build = current_build(snapshot)
    if build is None or find_build(snapshot.os, build.release) is None:
        return None
    return build.name if choose_release(snapshot, releases=[build.release]).gpu else None


def _plan_repair(snapshot: Snapshot) -> Job:
    environment, tensorflow, site_packages = _repairable(snapshot)
    gpu = not has_no_card(snapshot)
    aim = _aim(snapshot, environment, tensorflow, gpu)
    # With no NVIDIA card, and beside the release that it was made for, the plugin may be how another card is used.
    if DIRECTML in environment.packages and (gpu or aim.build.release > last_on_windows()):
        aim = replace(aim, plugins=(DIRECTML,))
    libraries = libraries_for(Loading(snapshot, environment, aim.build), aim.version) if gpu else Libraries()
    hook = hook_for(environment, aim.build, libraries.uses_wheels, added=bool(libraries.conda_pins))
    job = Job(
        kind="repair",
        os=snapshot.os,
        build=aim.build,
        prefix=environment.prefix,
        python=environment.python,
        python_version=parse(environment.version)[:2],
        site_packages=site_packages,
        hook=replace(hook, settings=safe_settings(snapshot, environment, aim.build)),
        gpu=gpu,
        distribution=snapshot.distribution,
        cautions=tuple(release_cautions(snapshot, aim.build)) if aim.is_replacement and gpu else (),
        links=nvrtc_links(aim.build, libraries.cudnn_wheel, site_packages),
    )
    if aim.is_replacement or aim.companions or aim.plugins or libraries.requirements or libraries.compiler:
        job = _with_packages(job, environment, aim, libraries)
        job = replace(job, cautions=(*job.cautions, *_lock_file_cautions(snapshot)))
    planned = list(_package_changes(tensorflow, aim, libraries))
    if job.links:
        planned.append(changes.LinkNvrtc())
    if libraries.conda_pins:
        job = _with_conda_libraries(job, libraries)
    planned += setting_changes(snapshot, saved_settings(environment), job.hook.settings)
    if environment.kind != "private":  # a private one needs its programs installed again, which set-up does
        planned += move_changes(environment)
    return described(job, [*planned, *file_changes(job, environment)])


def _lock_file_cautions(snapshot: Snapshot) -> list[Text]:
    tool = LOCK_TOOLS.get(situation_of(snapshot).tool)
    words = N_(
        "{tool} keeps this environment, and will take these packages back to what its lock file says. "
        "For commands that last, run this in the project's folder: tf-gpu-wizard check"
    )
    return [Text(words, tool=tool)] if tool else []


def _with_conda_libraries(job: Job, libraries: Libraries) -> Job:
    """Add conda-forge's CUDA and cuDNN in a folder of their own, which leaves a conda environment's records alone."""
    folder = join(job.os, job.prefix, ADDED_LIBRARIES)
    unproven = (unproven_libraries(job.build),) if job.os == "windows" else ()
    return replace(
        job,
        pins=libraries.conda_pins,
        conda_folder=folder,
        links=libdevice_links(job.build, folder),
        size=total_size([job.size, size_of_pins(libraries.conda_pins)]),
        cautions=(*job.cautions, *unproven),
    )


def file_changes(job: Job, environment: Environment) -> Iterator[changes.PlannedChange]:
    """Name a repair's changes to the hook and to pip's limits."""
    if job.gpu:
        yield from hook_changes(environment.hook, job.hook, job.site_packages)
    if job.constraints:
        yield changes.HoldVersions(job.constraints)


def _package_changes(old: TensorFlow, aim: _Aim, libraries: Libraries) -> Iterator[changes.PlannedChange]:
    if aim.is_replacement:
        yield changes.ReplaceTensorFlow(old.package, old.version, aim.package, aim.version)
    yield from map(changes.RemovePlugin, aim.plugins)
    if aim.companions or libraries.compiler:
        yield changes.FitPackages((*aim.companions, *libraries.compiler))
    if libraries.adds_cuda:
        yield changes.AddNvidiaLibraries()


def _repairable(snapshot: Snapshot) -> tuple[Environment, TensorFlow, str]:
    """Give the chosen environment, its TensorFlow and its site-packages, if the wizard may change them."""
    environment = snapshot.environment
    if environment and environment.condition.unreadable:
        raise InputError(str(UNREADABLE(path=environment.condition.unreadable).title))
    if environment and environment.condition.is_half_changed:
        raise InputError(str(HALF_CHANGED(folder=environment.prefix).title))
    if environment is None or environment.tensorflow is None:
        raise InputError(_("This Python has no TensorFlow to repair."))
    if environment.bits != 64 or environment.base_python is None:
        raise InputError(_("This Python is damaged or 32-bit, so TensorFlow cannot run in it."))
    site_packages = own_site_packages(environment)
    if site_packages is None:
        raise InputError(
            _("This Python belongs to the system or to the Microsoft Store, so the wizard leaves it alone.")
        )
    folder = environment.tensorflow.folder
    if folder and not is_inside(folder, site_packages):
        raise InputError(_("This TensorFlow is in {folder}, which other Pythons share.").format(folder=folder))
    return environment, environment.tensorflow, site_packages


def _aim(snapshot: Snapshot, environment: Environment, tensorflow: TensorFlow, gpu: bool) -> _Aim:
    """Keep the installed TensorFlow, unless its files are gone or it cannot use the card."""
    release = parse(tensorflow.version)[:2]
    build = current_build(snapshot)
    can_use_card = build is not None and suits(build, snapshot)
    if build is None:  # a CPU build has no row, so it borrows one
        build = replace(choose_release(snapshot).build, release=release)
    if tensorflow.folder and (can_use_card or not gpu):
        found = installed_findings(environment, tensorflow)
        needed = [each.requirement for each in found if each.requirement and _is_unintended(each)]
        companions = tuple(with_keras_for_numpy_1(needed, release))
        return _Aim(build, tensorflow.package, tensorflow.version, companions, _is_mixed(environment, tensorflow))
    if tensorflow.from_conda:
        raise InputError(_("conda installed this TensorFlow, so only conda can replace it."))
    if gpu:
        build = _replacement(snapshot, environment, tensorflow)
    package = build.package if gpu else tensorflow.package
    version = tensorflow.version if build.release == release else build.install
    return _Aim(build, package, version, tuple(needed_pins(build.release).values()), is_replacement=True)


def _is_mixed(environment: Environment, tensorflow: TensorFlow) -> bool:
    """Whether there is a second TensorFlow package, and the wizard can remove it."""
    may_be_shared = len(environment.site_packages) > 1
    # On Windows, the tensorflow of the same version runs on tensorflow-intel.
    is_needed = environment.packages.get("tensorflow-intel") == tensorflow.version
    if tensorflow.from_conda or may_be_shared or is_needed:
        return False
    return bool(mixed_packages(environment, parse(tensorflow.version)))


def _is_unintended(finding: Finding) -> bool:
    """Whether a package's version is a fault. Keras 2 beside tf-keras draws only a warning, and may be meant."""
    faults = (
        *PACKAGE_UNEXPECTED.values(),
        BUILT_FOR_NUMPY_1,
        NEEDS_UPDATE_FOR_NUMPY_2,
        KERAS_CANNOT_SAVE,
        DEPENDENCY_GONE,
    )
    return finding.severity == "error" or finding.cause in faults


def _replacement(snapshot: Snapshot, environment: Environment, tensorflow: TensorFlow) -> Build:
    """Give the same release as a GPU build where that will do, else the best for this PC."""
    python = parse(environment.version)
    same = find_build(snapshot.os, parse(tensorflow.version))
    best = choose_release(snapshot).build
    for build in (same, best):
        if build and build.supports_python(python) and suits(build, snapshot):
            return build
    if not suits(best, snapshot):
        raise InputError(_("No card in this PC can run TensorFlow."))
    words = _("TensorFlow {tensorflow} needs Python {needed}, and this is {found}.")
    raise InputError(words.format(tensorflow=best.name, needed=best.python_range, found=show(python[:2])))


def _with_packages(job: Job, environment: Environment, aim: _Aim, libraries: Libraries) -> Job:
    """Add the packages to install and remove, and the limits that keep pip from undoing that."""
    if parse(environment.version) < OLDEST_PYTHON:
        words = _("Python {python} is too old for the wizard to change its packages.")
        raise InputError(words.format(python=environment.version))
    rivals = _rivals(environment, aim)
    limits = list(needed_pins(aim.build.release).values())
    if job.gpu and job.os == "windows":
        major, minor = builds("windows")[0].release
        limits.insert(0, f"{aim.package}<{major}.{minor + 1}")
    return replace(
        job,
        requirements=(
            *_tensorflow_or_its_limits(environment, aim),
            *aim.companions,
            *libraries.requirements,
            *libraries.compiler,
        ),
        removals=(*rivals, *aim.plugins),
        reinstall=(aim.package,) if rivals else (),  # a rival takes the files that they share along when it goes
        constraints=() if environment.pip_settings else tuple(limits),
        size=_estimated_size(job, aim, libraries),
    )


def _tensorflow_or_its_limits(environment: Environment, aim: _Aim) -> list[str]:
    """uv would put the index's TensorFlow in place of conda's, so there only its limits on the companions are named."""
    tensorflow = environment.tensorflow
    if tensorflow is None or not tensorflow.from_conda:
        return [f"{aim.package}=={aim.version}"]
    moving = (name for name in tensorflow.requires if any(each.startswith(name) for each in aim.companions))
    return [name + tensorflow.requires[name] for name in moving]


def _rivals(environment: Environment, aim: _Aim) -> tuple[str, ...]:
    """List the other TensorFlow packages that must go."""
    if aim.is_replacement:
        return tuple(name for name in TENSORFLOW_PACKAGES if name in environment.packages and name != aim.package)
    if parse(environment.packages.get("tensorflow-gpu")) >= GPU_PACKAGE_STUB:
        return ("tensorflow-gpu",)
    return ()


def _estimated_size(job: Job, aim: _Aim, libraries: Libraries) -> Size:
    """Guess the size from a similar recipe, until the index has been asked."""
    # NumPy and the like are small beside the rest, and about the size of a Python.
    sizes = [size_of("tensorflow" if aim.is_replacement else "python")]
    if libraries.adds_cuda and not libraries.conda_pins:
        with_cuda = [recipe for recipe in recipes(job.os) if recipe.cuda]
        similar = next((recipe for recipe in with_cuda if recipe.release <= aim.build.release), with_cuda[-1])
        sizes.append(size_of_pins(similar.pins("cuda")))
    return total_size(sizes)
