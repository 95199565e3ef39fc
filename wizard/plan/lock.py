"""What is wanted of a private environment, fixed as exact files."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from wizard.catalog import tf1_mode
from wizard.catalog.builds import TENSORFLOW_PACKAGES, Build
from wizard.catalog.recipes import (
    GRAPHVIZ,
    GRAPHVIZ_GLIBC,
    OLDEST_PYTHON,
    TESTED_LIBRARIES,
    Pin,
    Recipe,
    later_python,
    recipes,
)
from wizard.diagnose.cards import main_capability
from wizard.diagnose.choice import Choice, cpu_recipe, cudnn_runs_on, is_x86_64
from wizard.errors import InputError
from wizard.i18n import _
from wizard.installed_files import EnvironmentSpec, Marker, PinnedWheel
from wizard.snapshot import Snapshot
from wizard.versions import Version, parse

_REPLACEABLE = ("tensorflow", "extras")
"""The groups whose wheels a project may choose. NVIDIA's stay the recipe's."""


@dataclass(frozen=True)
class Lock:
    """Every file of one environment. It says nothing of what is installed now, or of where."""

    spec: EnvironmentSpec
    recipe: Recipe
    build: Build
    gpu: bool
    pins: tuple[Pin, ...]
    has_own_wheels: bool = False
    """Whether its wheels are not the recipe's, so that the marker must list them."""
    day: str = ""
    """The day whose packages a project gets, where that is before the last of its TensorFlow."""

    @property
    def tensorflow(self) -> Pin:
        return next(pin for pin in self.wheels if pin.name in TENSORFLOW_PACKAGES)

    @property
    def cuda(self) -> Version:
        return self._version_of("cudatoolkit") or self._version_of("nvidia-cuda-runtime")

    @property
    def cudnn(self) -> Version:
        return self._version_of("cudnn") or self._version_of("nvidia-cudnn")

    @property
    def wheels(self) -> tuple[Pin, ...]:
        """The wheels that end up in the environment."""
        return tuple(pin for pin in self.pins if not pin.subdir and not pin.is_tool)

    @property
    def constraints(self) -> tuple[str, ...]:
        """What would break TensorFlow if pip moved it. The rest stays free, or few other packages could be added."""
        held = {"tensorflow": self.tensorflow.version, self.tensorflow.name: self.tensorflow.version}
        held |= {pin.name: pin.version for pin in self.pins if pin.name.startswith("nvidia-")}
        return (*(f"{name}=={version}" for name, version in held.items()), *self.recipe.constraints)

    def marker(self) -> Marker:
        """Give what the environment records of this lock.

        The folder is left out, as the marker lies in it. So is the card, which is a setting of the hook.
        """
        spec = replace(self.spec, folder=None, card=None)
        packages = {pin.name: pin.version for pin in self.wheels}
        marker = Marker(spec=spec, recipe=self.recipe.name, gpu=self.gpu, packages=packages, day=self.day)
        if self.has_own_wheels:
            return marker_with(marker, [pin for pin in self.wheels if pin.group in _REPLACEABLE])
        return marker

    def with_wheels(self, wheels: Sequence[Pin]) -> "Lock":
        """Give the lock with these in place of the recipe's TensorFlow, its dependencies and the extras."""
        kept = [pin for pin in self.pins if pin.group not in _REPLACEABLE]
        names = {pin.name for pin in kept if not pin.subdir and not pin.is_tool}
        lock = replace(self, pins=(*kept, *(pin for pin in wheels if pin.name not in names)), has_own_wheels=True)
        return replace(lock, recipe=recipe_with(self.recipe, self.recipe.python, lock.tensorflow.version))

    def _version_of(self, start: str) -> Version:
        return next((parse(pin.version) for pin in self.pins if pin.name.startswith(start)), ())


def lock_for(snapshot: Snapshot, choice: Choice, spec: EnvironmentSpec) -> Lock:
    """Fix the files for a choice, or for the processor where it has no recipe. InputError where none can run here."""
    if spec.tested_libraries and snapshot.os != "windows":
        raise InputError(_("The tested libraries are for Windows only. On Linux, TensorFlow names its own."))
    recipe = choice.recipe or cpu_recipe(snapshot, [choice.build.release] if spec.tensorflow else ())
    if recipe is None:
        raise InputError(_why_no_recipe(snapshot, choice.build))
    gpu = choice.gpu and choice.recipe is not None
    pins = recipe.pins("python", "engine", "tensorflow")
    if spec.extras:
        pins += tuple(pin for pin in recipe.pins("extras") if pin.name != GRAPHVIZ or runs_graphviz(snapshot))
    if snapshot.distribution:
        pins += recipe.pins("wsl")
    if gpu:
        tested = spec.tested_libraries or not cudnn_runs_on(recipe, main_capability(snapshot))
        pins += recipe.pins("compiler")
        pins += TESTED_LIBRARIES if tested and recipe.takes_tested_libraries else recipe.pins("cuda")
    if spec.tf1_mode:
        pins += (tf1_mode.contrib_wheel(),)
        recipe = replace(recipe, constraints=(*recipe.constraints, *tf1_mode.LIMITS))
    return Lock(spec, recipe, recipe.build(snapshot.os), gpu, pins)


def runs_graphviz(snapshot: Snapshot) -> bool:
    """Whether the system is new enough for the libraries in PyGraphviz's wheel."""
    return (parse(snapshot.system.glibc) or GRAPHVIZ_GLIBC) >= GRAPHVIZ_GLIBC


def with_python(lock: Lock, python: Version) -> Lock | None:
    """Give the lock with another Python; None where that is not pinned. The wheels are left as they are."""
    if python == lock.recipe.python:
        return lock
    donors = [recipe for recipe in recipes(lock.build.os) if recipe.python == python]
    # conda-forge's CUDA needs a few libraries, which are pinned with the Python.
    donors.sort(key=lambda recipe: bool(recipe.conda_libraries) != bool(lock.recipe.conda_libraries))
    borrowed = {pin.name: pin for pin in (donors[0].pins("python") if donors else later_python(lock.build.os, python))}
    if not borrowed:
        return None
    runtimes = [pin for pin in lock.recipe.pins("python") if pin.name.startswith("libstdcxx")]
    pins = [*borrowed.values(), *(pin for pin in runtimes if pin.name not in borrowed)]
    pins += [pin for pin in lock.pins if pin.group != "python"]
    return replace(lock, recipe=replace(lock.recipe, python=python), pins=tuple(pins))


def recipe_with(recipe: Recipe, python: Version, tensorflow: str) -> Recipe:
    """Describe a recipe as it is used with another Python, or another patch of its TensorFlow."""
    return replace(recipe, python=python, tensorflow=(f"{recipe.package}=={tensorflow}", *recipe.tensorflow[1:]))


def own_wheels(marker: Marker) -> list[Pin]:
    """List the wheels that an environment has in place of its recipe's."""
    return [Pin(**asdict(each)) for each in marker.files]


def marker_with(marker: Marker, wheels: Sequence[Pin]) -> Marker:
    """Give the marker that lists these wheels as the environment's own."""
    return replace(
        marker,
        format=Marker().format,
        packages=marker.packages | {pin.name: pin.version for pin in wheels},
        files=tuple(PinnedWheel(pin.group, pin.name, pin.version, pin.file, pin.sha256, pin.size) for pin in wheels),
    )


def _why_no_recipe(snapshot: Snapshot, build: Build) -> str:
    system = snapshot.system
    if not is_x86_64(system):
        return _("Set-up needs a 64-bit Intel or AMD processor, not {machine}.").format(machine=system.machine)
    if system.avx is False and build.needs_avx:
        return _("This processor lacks AVX, which every TensorFlow after 1.5 needs. Choose TensorFlow 1.5.")
    if build.python_max < OLDEST_PYTHON:
        words = _("TensorFlow {tensorflow} for Windows needs Python 3.5, which the wizard cannot install. Choose 1.2.")
        return words.format(tensorflow=build.name)
    if cpu_recipe(snapshot):
        return _("This system is too old for TensorFlow {tensorflow}.").format(tensorflow=build.name)
    return _("This system is too old for the environments that the wizard can set up.")
