"""What the wizard knows of particular packages beyond their metadata. The search for versions asks here."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from wizard.catalog import tf1_mode
from wizard.catalog.builds import last_with_keras_2
from wizard.catalog.names import companion_for, companions
from wizard.catalog.numpy_builds import NUMPY_1, built_for_numpy_1
from wizard.catalog.table import read_table
from wizard.diagnose.packages import KERAS_FOR_NUMPY_1
from wizard.project.specifiers import overlap
from wizard.setup.problem import Problem, Wanted
from wizard.versions import Version, below, parse, show

_UNDECLARED = {
    "keras-cv": Wanted("tensorflow-datasets"),  # before 0.4
    "scikit-learn": Wanted("scipy"),  # before 0.20
    "tensorflow-datasets": Wanted("importlib-resources"),
    "tensorflow-hub": Wanted("setuptools", "<81", place="tensorflow-hub"),  # for pkg_resources
    "tensorflow-probability": Wanted("setuptools"),  # for distutils, from Python 3.12 on
    "tf-agents": Wanted("gym"),  # before 0.7
}
MOVES_WITH = {"llvmlite": "numba"}
"""A package whose pin is only for another's version. Early versions of that one set no upper limit on it."""
UNBUILDABLE = {"playsound": "1.3.0"}
"""Sources that today's build tools fail on, of packages that have an earlier wheel."""
OPTIONAL_C = ("distance", "fastdtw", "pyrsistent", "simplejson", "wrapt")
"""Their C code only speeds them up, and their sources install without a compiler."""
WEB_CLIENTS = ("gdown", "kaggle", "yfinance")
"""These get today's version, since the sites that they read have changed and refuse the old ones."""
OF_WEB_CLIENTS = ("curl-cffi",)
"""These follow them to today: yfinance allows versions of it that it cannot work with."""
_NIGHTLY_KERAS = "keras-nightly"
_OPENCVS = ("opencv-contrib-python", "opencv-python", "opencv-contrib-python-headless", "opencv-python-headless")
"""The one that can do the most comes first."""
_MODEL_GARDEN = "tf-models-official"
_FIRST_WITH_MODEL_GARDEN = (2, 3)
_NEED_KERAS_2 = ("deepface", "retina-face", "tensorflow-probability")


def known_limits(release: Version) -> list[str]:
    """List the versions of the usual companions that fit a release, for a mirror that gives no days."""
    version = ".".join(map(str, release))
    rows = [row for row in read_table("companions") if SpecifierSet(row["tensorflow"]).contains(version)]
    limits = {row["package"]: row["versions"] for row in rows if row["package"] != "numpy"}
    limits["transformers"] = "<5"  # 5 has no TensorFlow models
    if release < last_with_keras_2():  # the first release that has a tf-keras
        limits["tensorflow-hub"] = "<0.16"  # 0.16 needs tf-keras, and with it a newer TensorFlow
    return [name + specifier for name, specifier in limits.items()]


def with_undeclared(wanted: Sequence[Wanted], release: Version = ()) -> tuple[Wanted, ...]:
    """Add what the wanted packages import without saying so in their metadata. A version that is asked for stands."""
    wanted = [replacement for each in wanted for replacement in _with_ready_made_box2d(each)]
    names = {each.name for each in wanted if not each.is_constraint}
    pinned = {each.name for each in wanted if each.specifier}
    needed = [_UNDECLARED[name] for name in sorted(names & _UNDECLARED.keys())]
    if release > last_with_keras_2() and not names.isdisjoint(_NEED_KERAS_2):
        needed.append(Wanted("tf-keras", is_listed=False))
    if _MODEL_GARDEN in names - pinned and release >= _FIRST_WITH_MODEL_GARDEN:
        # Its versions before 2.8 admit any later TensorFlow, and fail on it.
        own_release = f"=={show(release)}.*"
        needed += [
            Wanted(name, own_release, place="TensorFlow", is_constraint=True)
            for name in (_MODEL_GARDEN, "tensorflow-text")
        ]
    if any(each.name == "librosa" and not overlap(each.specifier, ">=0.8") for each in wanted):
        needed.append(Wanted("numba", "<0.50", place="librosa", is_constraint=True))  # for numba.decorators
    added = [each for each in needed if each.name not in (pinned if each.specifier else names)]
    return tuple(dict.fromkeys([*wanted, *added, *_limits_on_other_opencvs(wanted)]))


def _limits_on_other_opencvs(wanted: Sequence[Wanted]) -> list[Wanted]:
    """Give a limit that the code shows for each of OpenCV's packages, since any of them may be the one installed."""
    limits = (each for each in wanted if each.name in _OPENCVS and each.is_constraint and not each.is_listed)
    pinned = {each.name for each in wanted if each.specifier.startswith("==")}
    return [replace(limit, name=name) for limit in limits for name in _OPENCVS if name not in pinned]


def _with_ready_made_box2d(wanted: Wanted) -> list[Wanted]:
    """Swap gym's extra for Box2D, which needs SWIG and a compiler, for a package that has the same module in wheels."""
    if wanted.name not in ("gym", "gymnasium") or wanted.without_extra("box2d") == wanted:
        return [wanted]
    return [wanted.without_extra("box2d"), *(Wanted(name, is_listed=False) for name in ("box2d", "pygame"))]


def unstated_limits(problem: Problem, versions: Mapping[str, str]) -> Iterator[Wanted]:
    """Give each limit that these versions break, although no package declares it. Its place is who needs it."""
    every = {**problem.kept, **versions}
    limits = [(NUMPY_1, package) for package in built_for_numpy_1(versions)]
    limits += [(row["requirement"], f"{row['package']} {versions[row['package']]}") for row in _rows_for(versions)]
    limits += [(fitting, f"TensorFlow {problem.version}") for fitting in _overtaken_companions(problem, versions)]
    if "jax" in every and not versions.keys().isdisjoint(("jax", "jaxlib")):
        limits.append((f"jaxlib<={every['jax']}", f"jax {every['jax']}"))  # or TensorFlow's import fails in it
    if below(parse(every.get("numpy")), (2,)):
        limits.append((KERAS_FOR_NUMPY_1, "NumPy 1"))
    for text, place in limits:
        limit = Requirement(text)
        if _is_broken(limit, every):
            yield Wanted(limit.name, str(limit.specifier), place=place, is_constraint=True)


def _overtaken_companions(problem: Problem, versions: Mapping[str, str]) -> Iterator[str]:
    """Give the fitting version of each companion that a conflict has moved on to one for a later TensorFlow."""
    release = parse(problem.version)[:2]
    # TensorFlow declares the first two, and the author of a project has tried a pin.
    settled = {"keras", "numpy", *(each.name for each in problem.wanted if each.specifier)}
    for name in sorted(versions.keys() & companions().keys() - settled):
        made_for = [tensorflow for own, tensorflow in companions()[name] if versions[name] in SpecifierSet(own)]
        is_later = made_for and not any(overlap(each, f"<={show(release)}") for each in made_for)
        if is_later and (fitting := companion_for(name, release)):
            yield fitting


def ways_past_limits(problem: Problem, versions: Mapping[str, str]) -> Iterator[tuple[Wanted, str]]:
    """Give each broken limit after the later versions of its package, which do not need it. TensorFlow's own stay."""
    every = {**problem.kept, **versions}
    for row in _rows_for(versions):
        limit = Requirement(row["requirement"])
        if row["versions"] and row["package"] not in problem.kept and _is_broken(limit, every):
            later = row["versions"].replace("<", ">=")
            place = f"{limit.name} {every[limit.name]}"
            yield Wanted(row["package"], later, place=place, is_constraint=True), row["requirement"]


def _rows_for(versions: Mapping[str, str]) -> Iterator[Mapping[str, str]]:
    for row in read_table("unstated_limits"):
        version = versions.get(row["package"])
        if version and SpecifierSet(row["versions"]).contains(version, prereleases=True):
            yield row


def _is_broken(limit: Requirement, versions: Mapping[str, str]) -> bool:
    return limit.name in versions and not limit.specifier.contains(versions[limit.name], prereleases=True)


def overrides_for(problem: Problem) -> list[str]:
    """List the requirements that hold, whatever a package declares."""
    names = {each.name for each in problem.wanted}
    overrides = []
    # The index has no MediaPipe from before 2023. Later ones declare FlatBuffers 2, which TensorFlow 2.4 to 2.6 and
    # 2.9 rule out, and which `mediapipe.solutions` does not use.
    flatbuffers = problem.kept.get("flatbuffers")
    if "mediapipe" in names and flatbuffers and parse(flatbuffers) < (2,):
        overrides.append(f"flatbuffers=={flatbuffers}")
    # From 2.8 to 2.13.0 it declares PyYAML 5, which has no wheel for these Pythons and no longer builds.
    if _MODEL_GARDEN in names and parse(problem.platform.python) >= (3, 10):
        overrides.append("pyyaml>=6")
    if problem.is_in_tf1_mode:
        # A package of that time may declare TensorFlow 1.
        overrides += [tf1_mode.H5PY, f"tensorflow=={problem.version}"]
    return overrides


def excluded_from(problem: Problem) -> list[str]:
    """List the packages that are not installed, whatever asks for them."""
    others = [name for name in ("tensorflow-gpu", "tensorflow-cpu", *problem.supplied) if name != problem.package]
    has_own_keras = problem.is_in_tf1_mode or ("keras" in problem.installed and not problem.may_give_way)
    return [*others, _NIGHTLY_KERAS] if has_own_keras else others


def unreadable_needs(wanted: Sequence[Wanted], kept: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """Give the needs of a wheel whose metadata uv refuses: before 0.25, pandas asks for "pytz>=2011k"."""
    specifiers = [each.specifier for each in wanted if each.name == "pandas" and each.specifier]
    if not specifiers and "pandas" in kept:
        specifiers = [f"=={kept['pandas']}"]
    is_old = any(not overlap(each, ">=0.25") for each in specifiers)
    return {"pandas": ("numpy>=1.12", "python-dateutil>=2.5", "pytz")} if is_old else {}


def twins(problem: Problem, versions: Mapping[str, str]) -> list[str]:
    """List the packages to leave out, since another in the answer writes the same folder."""
    return [*filter(None, [twin_keras(problem, versions)]), *_twin_opencvs(problem, versions)]


def twin_keras(problem: Problem, versions: Mapping[str, str]) -> str | None:
    """Name the package to leave out where two would write the folder keras, which then cannot be imported.

    TensorFlow 2.5 brings its Keras as keras-nightly, and also runs without it. A project's own version is kept.
    """
    if problem.is_in_tf1_mode or "keras" not in versions or _NIGHTLY_KERAS not in {*versions, *problem.kept}:
        return None
    is_pinned = any(each.name == "keras" and each.specifier.startswith("==") for each in problem.wanted)
    return _NIGHTLY_KERAS if is_pinned and _NIGHTLY_KERAS in versions else "keras"


def _twin_opencvs(problem: Problem, versions: Mapping[str, str]) -> list[str]:
    """List the packages to leave out where several would write the folder cv2, and so mix their files.

    One that is installed stays, since removing it would take the shared files along.
    """
    listed = {each.name for each in problem.wanted if each.is_listed and not each.is_constraint}
    # A project that has changed its OpenCV gets the new one. An addition gets one only by naming it.
    is_addition = not problem.may_give_way
    staying = problem.installed if is_addition else ()
    asked_to_add = listed if is_addition else ()
    present = [name for name in _OPENCVS if name in versions or name in staying]
    present.sort(key=lambda name: (name not in problem.installed, name not in listed))
    return [name for name in present[1:] if name not in problem.installed and name not in asked_to_add]
