"""The changes that a job can hold. Logic reads their types and fields; the consent text is rendered from them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

from wizard.catalog.pins import Pin
from wizard.i18n import N_, Text
from wizard.versions import Version, show


class PlannedChange(ABC):
    """One thing that a job will do to the PC."""

    @property
    @abstractmethod
    def text(self) -> Text:
        """The line that tells the user of it, before they consent."""


@dataclass(frozen=True)
class CreateEnvironment(PlannedChange):
    python: Version
    tensorflow: str
    folder: str

    @property
    def text(self) -> Text:
        words = N_("Put Python {python} and TensorFlow {tensorflow} into {folder}")
        return Text(words, python=show(self.python), tensorflow=self.tensorflow, folder=self.folder)


@dataclass(frozen=True)
class RestoreEnvironment(PlannedChange):
    tensorflow: str
    folder: str

    @property
    def text(self) -> Text:
        words = N_("Keep TensorFlow {tensorflow} in {folder}, and put back whatever is missing or damaged")
        return Text(words, tensorflow=self.tensorflow, folder=self.folder)


@dataclass(frozen=True)
class ReplaceTensorFlow(PlannedChange):
    old_package: str
    old: str
    new_package: str
    new: str

    @property
    def text(self) -> Text:
        if (self.old_package, self.old) == (self.new_package, self.new):
            words = N_("Install {name} {version} again, and remove any other TensorFlow package")
            return Text(words, name=self.new_package, version=self.new)
        words = N_("Replace TensorFlow {old} with {new}")
        return Text(words, old=f"{self.old} ({self.old_package})", new=f"{self.new} ({self.new_package})")


@dataclass(frozen=True)
class RemoveStalePackages(PlannedChange):
    names: tuple[str, ...]

    @property
    def text(self) -> Text:
        return Text(N_("Remove what only the earlier TensorFlow needed: {list}"), list=", ".join(self.names))


@dataclass(frozen=True)
class RemovePlugin(PlannedChange):
    name: str

    @property
    def text(self) -> Text:
        return Text(N_("Remove {name}, which gets in TensorFlow's way"), name=self.name)


@dataclass(frozen=True)
class FitPackages(PlannedChange):
    requirements: tuple[str, ...]

    @property
    def text(self) -> Text:
        return Text(N_("Install the versions that fit TensorFlow: {list}"), list=", ".join(self.requirements))


@dataclass(frozen=True)
class AddPackages(PlannedChange):
    requirements: tuple[str, ...]
    folder: str = ""
    """Empty where they are a project's, and go into its new environment."""

    @property
    def text(self) -> Text:
        names = ", ".join(self.requirements)
        if self.folder:
            return Text(
                N_("Add to {folder}, in versions that fit its TensorFlow: {list}"), folder=self.folder, list=names
            )
        return Text(N_("Add the project's packages, in versions that fit this TensorFlow: {list}"), list=names)


@dataclass(frozen=True)
class BuildFromSource(PlannedChange):
    packages: tuple[str, ...]

    @staticmethod
    def of(pins: Iterable[Pin]) -> "list[BuildFromSource]":
        """Give the change for those of the pins that have no wheel, if any."""
        packages = tuple(f"{pin.name} {pin.version}" for pin in pins if pin.is_source)
        return [BuildFromSource(packages)] if packages else []

    @property
    def text(self) -> Text:
        words = N_("Build these from their source code, which runs their own install scripts: {list}")
        return Text(words, list=", ".join(self.packages))


@dataclass(frozen=True)
class FollowLockFile(PlannedChange):
    path: str
    count: int

    @property
    def text(self) -> Text:
        return Text(N_("Install exactly the {count} packages that {path} lists"), count=self.count, path=self.path)


@dataclass(frozen=True)
class AddNvidiaLibraries(PlannedChange):
    """The versions are empty in a repair, where the package index decides them."""

    cuda: Version = ()
    cudnn: Version = ()

    @property
    def text(self) -> Text:
        if not self.cuda:
            return Text(N_("Put NVIDIA's CUDA and cuDNN into this environment, for this Python alone"))
        words = N_("Put NVIDIA's CUDA {cuda} and cuDNN {cudnn} into the same folder, for this Python alone")
        return Text(words, cuda=show(self.cuda[:2]), cudnn=show(self.cudnn[:2]))


@dataclass(frozen=True)
class LinkNvrtc(PlannedChange):
    @property
    def text(self) -> Text:
        return Text(N_("Put NVRTC, a part of CUDA, where cuDNN looks for it"))


@dataclass(frozen=True)
class AddExtras(PlannedChange):
    @property
    def text(self) -> Text:
        return Text(N_("Add JupyterLab, pandas, matplotlib, scikit-learn and a first notebook"))


@dataclass(frozen=True)
class AddNotebookFolder(PlannedChange):
    folder: str

    @property
    def text(self) -> Text:
        return Text(N_("Keep your notebooks in {folder}"), folder=self.folder)


@dataclass(frozen=True)
class AddHook(PlannedChange):
    folder: str

    @property
    def text(self) -> Text:
        words = N_(
            "Add two small files to {folder}, so that TensorFlow finds its libraries and takes the card's memory only "
            "as it needs it (memory growth)"
        )
        return Text(words, folder=self.folder)


@dataclass(frozen=True)
class UpdateHook(PlannedChange):
    folder: str

    @property
    def text(self) -> Text:
        return Text(N_("Update the wizard's two small files in {folder}"), folder=self.folder)


@dataclass(frozen=True)
class SetFusion(PlannedChange):
    on: bool

    @property
    def text(self) -> Text:
        if self.on:
            return Text(N_("Turn XLA's fused convolution on again in this environment"))
        return Text(N_("Turn XLA's fused convolution off for every program in this environment"))


@dataclass(frozen=True)
class SetXla(PlannedChange):
    on: bool

    @property
    def text(self) -> Text:
        if self.on:
            return Text(N_("Let Keras compile with XLA again in this environment"))
        return Text(N_("Keep Keras from compiling with XLA, for every program in this environment"))


@dataclass(frozen=True)
class SetCard(PlannedChange):
    name: str | None
    """None for every card."""

    @property
    def text(self) -> Text:
        if self.name is None:
            return Text(N_("Let this environment use every card again"))
        return Text(N_("Make every program in this environment use only {card}"), card=self.name)


@dataclass(frozen=True)
class HoldVersions(PlannedChange):
    limits: tuple[str, ...] = ()
    """Empty in a private environment, whose list is too long to show."""

    @property
    def text(self) -> Text:
        if not self.limits:
            return Text(N_("Keep later pip commands from replacing the versions that TensorFlow needs"))
        return Text(N_("Keep later pip commands within: {list}"), list=", ".join(self.limits))


@dataclass(frozen=True)
class LinkOwnPackage(PlannedChange):
    folder: str

    @property
    def text(self) -> Text:
        return Text(N_("Let programs import the project's own package from {folder}"), folder=self.folder)


@dataclass(frozen=True)
class AddCondaBuilds(PlannedChange):
    packages: tuple[str, ...]

    @property
    def text(self) -> Text:
        words = N_("Take these ready-made from conda-forge, so that no compiler is needed: {list}")
        return Text(words, list=", ".join(self.packages))


@dataclass(frozen=True)
class LinkOwnModules(PlannedChange):
    names: tuple[str, ...]

    @property
    def text(self) -> Text:
        shown = ", ".join(self.names[:8]) + (", …" if self.names[8:] else "")
        return Text(N_("Let scripts in any folder import the project's own modules: {list}"), list=shown)


@dataclass(frozen=True)
class TranslatePython2(PlannedChange):
    folder: str

    @property
    def text(self) -> Text:
        words = N_("Translate the Python 2 code in {folder} each time it runs. Its files stay as they are")
        return Text(words, folder=self.folder)


@dataclass(frozen=True)
class AddShortcuts(PlannedChange):
    names: tuple[str, ...]
    in_start_menu: bool = False

    @property
    def text(self) -> Text:
        if self.in_start_menu:
            return Text(N_("Add shortcuts to the Start menu: {names}"), names=", ".join(self.names))
        return Text(N_("Add shortcuts to your app menu: {names}"), names=", ".join(self.names))


@dataclass(frozen=True)
class PackageChange(PlannedChange):
    """One package's exact versions. `old` is None for an addition, and `new` for a removal."""

    name: str
    old: str | None
    new: str | None

    @property
    def text(self) -> Text:
        if self.new is None:
            return Text(N_("Remove {name} {old}"), name=self.name, old=self.old)
        if self.old in (None, self.new):
            return Text(N_("Install {name} {new}"), name=self.name, new=self.new)
        return Text(N_("Change {name} from {old} to {new}"), name=self.name, old=self.old, new=self.new)
