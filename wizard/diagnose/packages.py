"""The TensorFlow release itself, and NumPy, protobuf and Keras beside it."""

from collections.abc import Iterator, Mapping, Sequence

from wizard.catalog.builds import Build, builds, find_build, nearest_build, newest_release
from wizard.catalog.names import keras_of
from wizard.catalog.numpy_builds import NUMPY_1, built_for_numpy_1, needs_numpy_2, updates_for_numpy_2
from wizard.diagnose.causes import neighbours, python
from wizard.diagnose.findings import Finding
from wizard.i18n import N_, Text
from wizard.snapshot import Environment, OsName, TensorFlow
from wizard.versions import Version, below, parse, show

_TITLES = {"numpy": "NumPy", "protobuf": "protobuf", "keras": "Keras"}
"""How each package that is judged writes its name."""
_LAST_WITHOUT_KERAS = (2, 4)
_FIRST_KERAS_FOR_2 = (2, 3)
_FIRST_TO_NEED_KERAS_2_4 = (2, 3)
_FIRST_KERAS_FOR_NUMPY_2 = (3, 16)
"""It passes copy=None to NumPy as it saves a model, though its metadata allows any NumPy."""
KERAS_FOR_NUMPY_1 = f"keras<{show(_FIRST_KERAS_FOR_NUMPY_2)}"


def is_past_windows_cut_off(os: OsName, release: Version) -> bool:
    """Whether this is Windows, and the release is newer than its last GPU build."""
    return os == "windows" and below(builds("windows")[0].release, release)


def release_findings(os: OsName, release: Version) -> Iterator[Finding]:
    """Whether the tables know a GPU build of this release for this system."""
    name = show(release[:2])
    if is_past_windows_cut_off(os, release):
        yield python.WINDOWS_CUT_OFF(Text(N_("From 2.11, the Windows packages hold no GPU code.")), tensorflow=name)
    elif release[:2] > newest_release():
        yield python.RELEASE_NEWER_THAN_TABLES(tensorflow=name, newest=show(newest_release()))
    elif not find_build(os, release):
        yield python.RELEASE_UNKNOWN(tensorflow=name)


def needed_pins(release: Version) -> dict[str, str]:
    """What must be added to "pip install tensorflow", because the release's own metadata admits too much."""
    build = find_build("linux", release)  # the same on every system, and Linux has every release
    if build is None:
        return {}
    pins = {}
    if build.numpy_specifier:
        pins["numpy"] = f"numpy{build.numpy_specifier}"
    if build.protobuf_requirement:
        pins["protobuf"] = build.protobuf_requirement
    if build.keras == 2:
        pins["keras"] = f"keras=={build.name}.*"
    elif _has_keras_3_on_numpy_1(release):
        pins["keras"] = KERAS_FOR_NUMPY_1
    return pins


def with_keras_for_numpy_1(requirements: Sequence[str], release: Version) -> list[str]:
    """Add the limit on Keras that goes with a step back to NumPy 1, unless Keras has one already."""
    has_keras_3 = bool(release) and nearest_build(release).keras == 3
    is_limited = any(each.startswith("keras") for each in requirements)
    is_needed = NUMPY_1 in requirements and has_keras_3 and not is_limited
    return [*requirements, KERAS_FOR_NUMPY_1] if is_needed else [*requirements]


def installed_findings(environment: Environment, tensorflow: TensorFlow) -> list[Finding]:
    """Judge the packages of an environment against its TensorFlow, and against its NumPy."""
    release = parse(tensorflow.version)[:2]
    found = list(package_findings(parse(tensorflow.version), environment.packages, tensorflow.requires))
    found += (_lacking(name, specifier, environment, release) for name, specifier in tensorflow.lacks.items())
    numpy = environment.packages.get("numpy", "")
    if not numpy or environment.conda_packages.get("numpy") == numpy:  # conda builds old versions again for NumPy 2
        return found
    if needs_numpy_2(release):
        return [*found, *_updates_for_numpy_2(environment, release)]
    old = built_for_numpy_1(environment.all_packages)
    if old and parse(numpy) >= (2,) and not any(each.has_code("numpy-incompatible") for each in found):
        found.append(python.BUILT_FOR_NUMPY_1(found=numpy, packages=", ".join(old), requirement=NUMPY_1))
    return found


def _lacking(name: str, specifier: str, environment: Environment, release: Version) -> Finding:
    """Without h5py only some models cannot be saved, and beside tf-keras, Keras 3 may have been removed on purpose."""
    finding = neighbours.DEPENDENCY_GONE(name=name, requirement=needed_pins(release).get(name, name + specifier))
    can_start = name == "h5py" or (name == "keras" and "tf-keras" in environment.packages)
    return finding.softened("warning") if can_start else finding


def _updates_for_numpy_2(environment: Environment, release: Version) -> Iterator[Finding]:
    """Ask for a later version of each package that was built for NumPy 1, since NumPy cannot go back."""
    moves_with_numpy = below(parse(environment.packages["numpy"]), (2,))
    for name, requirement in updates_for_numpy_2(environment.all_packages).items():
        found = environment.all_packages[name]
        finding = python.NEEDS_UPDATE_FOR_NUMPY_2(
            name=name, found=found, tensorflow=show(release), requirement=requirement
        )
        yield finding if moves_with_numpy else finding.softened("warning")


def package_findings(release: Version, installed: Mapping[str, str], requires: Mapping[str, str]) -> Iterator[Finding]:
    """Judge NumPy, protobuf and Keras against a release and the specifiers that its metadata `requires`.

    A clash that is known to be fatal is an error; one that only the metadata objects to is a warning.
    """
    build = find_build("linux", release)
    limits = _first_too_new(build) if build else {}
    has_numpy_1 = _has_keras_3_on_numpy_1(release) or below(parse(installed.get("numpy")), (2,))
    keeps_numpy_1 = has_numpy_1 and not needs_numpy_2(release)
    for name, title in _TITLES.items():
        version = parse(installed.get(name))
        if not version:
            continue
        values = {"name": title, "found": installed[name], "tensorflow": show(release[:2])}
        limit = limits.get(name)
        if limit and (*version, 0) >= limit:
            yield python.PACKAGE_TOO_NEW[name](**values, requirement=needed_pins(release)[name])
        elif name == "numpy" and build and below(version, build.numpy_from):
            yield python.NUMPY_TOO_OLD(**values, requirement=needed_pins(release)[name])
        elif name == "keras" and nearest_build(release).keras == 3 and version < (3,):
            finding = python.KERAS_TOO_OLD(**values, requirement=f"keras{requires.get(name, '>=3')}")
            yield finding.softened("warning") if "tf-keras" in installed else finding
        elif name == "keras" and keeps_numpy_1 and version >= _FIRST_KERAS_FOR_NUMPY_2:
            yield python.KERAS_CANNOT_SAVE(**values, requirement=KERAS_FOR_NUMPY_1)
        elif name == "keras" and (requirement := _separate_keras_needed(release, version)):
            yield python.PACKAGE_UNEXPECTED[name](**values, requirement=requirement)
        elif name in requires and not satisfies(installed[name], requires[name]):
            yield python.PACKAGE_UNEXPECTED[name](**values, requirement=name + requires[name])


def _has_keras_3_on_numpy_1(release: Version) -> bool:
    build = find_build("linux", release)
    return build is not None and build.keras == 3 and build.numpy_below == (2,)


def _separate_keras_needed(release: Version, installed: Version) -> str | None:
    """The Keras to install, where a release that brings none has one beside it that cannot work with it."""
    if release[:2] > _LAST_WITHOUT_KERAS or find_build("linux", release) is None:
        return None
    of_its_day = keras_of(release[:2])
    is_too_new = installed[:2] > max(parse(of_its_day)[:2], (2, 2))
    is_too_old = release >= (2, 0) and installed < _FIRST_KERAS_FOR_2
    is_too_old |= release >= _FIRST_TO_NEED_KERAS_2_4 and installed < (2, 4)
    return f"keras=={of_its_day}" if is_too_new or is_too_old else None


def package_title(requirement: str) -> str:
    """The name to show for the package of a finding's requirement: "NumPy" for "numpy<2"."""
    return next(title for name, title in _TITLES.items() if requirement.startswith(name))


def _first_too_new(build: Build) -> dict[str, Version]:
    """For each package, the first version with which this build cannot start; empty where there is none."""
    major, minor = build.release
    return {
        "numpy": build.numpy_below,
        "protobuf": build.protobuf_below,
        "keras": (major, minor + 1) if build.keras == 2 else (),
    }


def satisfies(version: str, specifier: str) -> bool:
    """Whether a version meets a specifier. What cannot be read counts as met."""
    from packaging.specifiers import SpecifierSet  # slow to import, and needed only once TensorFlow is installed

    try:
        return SpecifierSet(specifier).contains(version, prereleases=True)
    except ValueError:
        return True
