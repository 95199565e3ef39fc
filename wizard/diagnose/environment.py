"""The chosen Python, and the PC that it runs on."""

from collections.abc import Iterator
from dataclasses import replace

from wizard.catalog.builds import GPU_PACKAGE_STUB, TENSORFLOW_PACKAGES, Build, nearest_build, vc_runtime_files
from wizard.catalog.downloads import size_of
from wizard.diagnose import cures
from wizard.diagnose.causes import python, system
from wizard.diagnose.findings import Finding
from wizard.diagnose.library_versions import not_found
from wizard.diagnose.packages import installed_findings, is_past_windows_cut_off, release_findings
from wizard.i18n import N_, Text, Words
from wizard.snapshot import IN_CLOUD, TIMED_OUT, TOO_MANY, Environment, ProbeFailure, Snapshot, TensorFlow
from wizard.versions import Version, below, parse, show

LONGEST_SITE_PACKAGES = 89
"""MAX_PATH less the longest name inside TensorFlow's Windows wheel."""
_MOST_PYTHONS_NAMED = 5
_FAILURE_REASONS = {
    TIMED_OUT: N_("There was no answer in time."),
    TOO_MANY: N_("It holds too many folders to search them all. If your Python is in one, choose it yourself."),
    IN_CLOUD: N_("Its files are kept online only, as by OneDrive. If you choose this Python, they are downloaded."),
}


def failure_reason(failure: ProbeFailure) -> Words:
    """Why a part of the scan gave no answer."""
    return Text(_FAILURE_REASONS[failure.reason]) if failure.reason in _FAILURE_REASONS else failure.reason


def unsupported_python(build: Build, found: Version) -> Finding:
    """The finding that this build does not run on the Python version that was found."""
    return python.PYTHON_UNSUPPORTED(
        tensorflow=build.name, needed=build.python_range, found=show(found[:2]), python=show(build.python_max)
    )


def unsupported_for_any(suitable: Build, found: Version) -> Finding:
    """The same where nobody has asked for that build, so that the fix is free to choose the best."""
    return replace(unsupported_python(suitable, found), cure=(cures.new_environment(),))


def environment_findings(snapshot: Snapshot, suitable: Build, wants_gpu: bool) -> Iterator[Finding]:
    """Judge the chosen Python and its packages. `suitable` is the build to recommend."""
    environment = snapshot.environment
    if environment is None:
        if not _may_have_missed_a_python(snapshot):
            yield python.PYTHON_MISSING(python=show(suitable.python_max))
        return
    where = Text(N_("The chosen Python is {path}"), path=environment.python)
    if environment.base_python is None:
        yield python.PYTHON_GONE(where)
    elif environment.bits == 32:
        yield python.PYTHON_32_BIT(where, python=show(suitable.python_max))
    elif environment.tensorflow is None:
        yield from _without_tensorflow(snapshot, environment, suitable, wants_gpu, where)
    else:
        yield from _tensorflow_findings(snapshot, environment, environment.tensorflow, wants_gpu)
    if parse(environment.packages.get("tensorflow-gpu")) >= GPU_PACKAGE_STUB:
        yield python.GPU_PACKAGE_REMOVED()
    if snapshot.os == "windows" and not environment.path_is_ascii:
        yield python.NON_ASCII_PATH(where)


def _may_have_missed_a_python(snapshot: Snapshot) -> bool:
    return any(failure.probe == "environments" for failure in snapshot.failures)


def lacking_vc_runtime(snapshot: Snapshot, environment: Environment | None, release: Version) -> list[str]:
    """The Visual C++ files that this release would not find.

    conda's Pythons bring their own copy, so the system's counts only where the environment's loads do not say.
    """
    if snapshot.os != "windows":
        return []
    found = dict.fromkeys(snapshot.system.vc_runtime_missing, False)
    if environment and environment.loads:
        found |= {load.name: load.state == "ok" for load in environment.loads}
    return [name for name in vc_runtime_files(release) if not found.get(name, True)]


def outdated_vc_runtime(snapshot: Snapshot, environment: Environment | None, release: Version) -> Finding | None:
    """The finding that the Visual C++ runtime which would load is older than this release's official wheel needs."""
    floor = nearest_build(release).min_vc_runtime
    loads = environment.loads if environment and environment.loads else ()
    loaded = next((load for load in loads if load.name == "msvcp140.dll"), None)
    version = parse(loaded.version if loaded else snapshot.system.vc_runtime)
    if snapshot.os != "windows" or not below(version, floor):
        return None
    path = loaded.path if loaded else None
    is_windows_own = path is None or path.lower().endswith("\\system32\\msvcp140.dll")
    cause = system.VC_RUNTIME_TOO_OLD if is_windows_own else system.OWN_VC_RUNTIME_TOO_OLD
    return cause(*filter(None, [path]), found=show(version[:2]), tensorflow=show(release[:2]), needed=show(floor))


def system_findings(snapshot: Snapshot, suitable: Build) -> Iterator[Finding]:
    """Judge the PC against the installed TensorFlow, or against the one that is to be installed."""
    environment = snapshot.environment
    tensorflow = environment.tensorflow if environment else None
    release = parse(tensorflow.version) if tensorflow else suitable.release
    # A TensorFlow that someone else built may need less; conda's and NVIDIA's builds differ too.
    is_official = tensorflow is not None and not tensorflow.from_conda
    if snapshot.system.avx is False and (tensorflow is None or nearest_build(release).needs_avx):
        yield system.NO_AVX(snapshot.system.cpu).softened("error" if is_official else "warning")
    if lacking := lacking_vc_runtime(snapshot, environment, release):
        yield system.VC_RUNTIME_MISSING(not_found(lacking))
    elif outdated := outdated_vc_runtime(snapshot, environment, release):
        yield outdated.softened("error" if is_official else "warning")
    if snapshot.system.smart_app_control:
        yield system.SMART_APP_CONTROL_ON()
    if tensorflow is None or tensorflow.folder is None:
        yield from _obstacles_to_installing(snapshot, suitable)


def _obstacles_to_installing(snapshot: Snapshot, build: Build) -> Iterator[Finding]:
    environment = snapshot.environment
    if environment and snapshot.system.long_paths is False and environment.site_packages_length > LONGEST_SITE_PACKAGES:
        yield system.LONG_PATHS(environment.prefix)
    if not snapshot.cards:
        parts = ["tensorflow"]
    elif build.pip_cuda:
        parts = ["tensorflow-and-cuda"]
    else:
        parts = ["cuda", "cudnn", "tensorflow"]
    needed = sum(size_of(part).disk for part in parts)
    free = snapshot.system.free_disk
    if free is not None and free < needed:
        yield system.LOW_DISK(free=f"{free / 1e9:.1f}", needed=f"{needed / 1e9:.1f}")


def _without_tensorflow(
    snapshot: Snapshot, environment: Environment, suitable: Build, wants_gpu: bool, where: Text
) -> Iterator[Finding]:
    elsewhere = [
        Text(N_("TensorFlow {version} is in {path}"), version=each.tensorflow.version, path=each.python)
        for each in snapshot.environments
        if each.tensorflow
    ]
    version = parse(environment.version)
    if wants_gpu and not elsewhere and version and not suitable.supports_python(version):
        yield unsupported_for_any(suitable, version)
    if elsewhere:
        cause = python.INSTALLED_ELSEWHERE
    elif _may_have_missed_a_python(snapshot):
        cause = system.NOT_FOUND_SO_FAR
    else:
        cause = python.NOT_INSTALLED
    yield cause(where, *elsewhere[:_MOST_PYTHONS_NAMED], suitable=suitable.name)


def _tensorflow_findings(
    snapshot: Snapshot, environment: Environment, tensorflow: TensorFlow, wants_gpu: bool
) -> Iterator[Finding]:
    release = parse(tensorflow.version)
    if tensorflow.folder is None:
        yield python.FILES_GONE(f"{tensorflow.package} {tensorflow.version}")
        return
    if mixed := mixed_packages(environment, release):
        yield python.MIXED_PACKAGES(*mixed)
    if wants_gpu:
        yield from _gpu_support(snapshot, tensorflow)
    yield from installed_findings(environment, tensorflow)


def mixed_packages(environment: Environment, release: Version) -> list[str]:
    """Name TensorFlow's packages, if there are two that differ. They write the same files, and damage each other."""
    rivals = {name: environment.packages[name] for name in TENSORFLOW_PACKAGES if name in environment.packages}
    if parse(rivals.get("tensorflow-gpu")) >= GPU_PACKAGE_STUB:
        del rivals["tensorflow-gpu"]
    has_cpu_and_gpu = len(rivals) > 1 and nearest_build(release).package == "tensorflow-gpu"
    releases = {parse(version)[:2] for version in rivals.values()}
    is_mixed = has_cpu_and_gpu or len(releases) > 1
    return [f"{name} {version}" for name, version in rivals.items()] if is_mixed else []


def _gpu_support(snapshot: Snapshot, tensorflow: TensorFlow) -> Iterator[Finding]:
    release = parse(tensorflow.version)
    if is_past_windows_cut_off(snapshot.os, release):
        if not tensorflow.gpu_build:  # someone may have built their own
            yield from release_findings(snapshot.os, release)
    elif tensorflow.gpu_build is False:
        yield python.CPU_BUILD(f"{tensorflow.package} {tensorflow.version}", package=nearest_build(release).package)
    else:
        yield from release_findings(snapshot.os, release)
