"""The parts of the guided CUDA and cuDNN steps that the wizard can do for the user, with no admin rights.

An offer (PathHelp or CudnnHelp) says what would cure a step, and `job_for` makes a job of it.
"""

from dataclasses import dataclass, replace
from typing import Any

from wizard.catalog import cudnn
from wizard.catalog.builds import Build
from wizard.catalog.downloads import size_of
from wizard.diagnose.cards import main_capability
from wizard.diagnose.library_rules import cuda_finding, cudnn_finding
from wizard.diagnose.library_state import Loading
from wizard.i18n import N_, Text
from wizard.installed_files import Hook
from wizard.plan.changes import AddHook, PlannedChange
from wizard.plan.hook import hook_for
from wizard.plan.job import Job, described
from wizard.plan.model import Target
from wizard.plan.repair import own_site_packages
from wizard.quoting import join
from wizard.snapshot import Load, Snapshot
from wizard.versions import Version, below, parse, show

_STILL_WINS = N_(
    "{path} would still be found first, because Windows searches there before your own PATH. "
    "Set it aside as the step says; that needs admin rights."
)


@dataclass(frozen=True)
class PutOnPath(PlannedChange):
    folder: str

    @property
    def text(self) -> Text:
        return Text(N_("Put {folder} at the front of your own PATH, and keep every other entry"), folder=self.folder)


@dataclass(frozen=True)
class UnpackCudnn(PlannedChange):
    version: str
    folder: str

    @property
    def text(self) -> Text:
        return Text(N_("Unpack cuDNN {cudnn} into {folder}"), cudnn=self.version, folder=self.folder)


@dataclass(frozen=True)
class PathHelp:
    """The offer to put folders that hold the right CUDA or cuDNN on the user's PATH."""

    folders: tuple[str, ...]
    changes: tuple[Text, ...]
    cautions: tuple[Text, ...]


@dataclass(frozen=True)
class CudnnHelp:
    """The offer to install the right cuDNN."""

    build: Build
    capability: Version
    download: cudnn.CudnnDownload
    root: str
    """The environment, or else a new folder for cuDNN alone."""
    folder: str
    """Where the libraries go, inside the root."""
    changes: tuple[Text, ...]
    cautions: tuple[Text, ...] = ()
    hook: Hook | None = None
    """None where the folder goes on PATH instead."""
    site_packages: str | None = None

    @property
    def address(self) -> str:
        """Where the user can get the archive."""
        return self.download.url or cudnn.ARCHIVE_PAGE

    def accepts(self, version: Version) -> bool:
        """Whether both this TensorFlow and the card can use that cuDNN."""
        return self.build.accepts_cudnn(version) and not below(self.capability, cudnn.oldest_card(version))


@dataclass(frozen=True, kw_only=True)
class PathJob(Job):
    """The job that carries a PathHelp out."""

    offer: PathHelp


@dataclass(frozen=True, kw_only=True)
class CudnnJob(Job):
    """The job that carries a CudnnHelp out."""

    offer: CudnnHelp
    archive: str | None = None
    """The user's own copy of NVIDIA's archive. Without one, it is downloaded."""

    @property
    def under_nvidia_licence(self) -> bool:
        return True

    def from_archive(self, archive: str | None) -> "CudnnJob":
        """The same job with the user's own archive, which leaves nothing to download."""
        if archive is None:
            return self
        return replace(self, archive=archive, size=self.size._replace(download=0))


def job_for(snapshot: Snapshot, target: Target, offer: CudnnHelp | PathHelp) -> Job:
    """The job for an offer. Its Python is the target's, which need not exist yet."""
    environment = target.environment(snapshot)
    common: dict[str, Any] = {
        "os": snapshot.os,
        "build": target.build,
        "prefix": target.prefix,
        "python": target.python,
        "python_version": parse(environment.version)[:2] if environment else (),
        "distribution": snapshot.distribution,
        "cautions": offer.cautions,
    }
    if isinstance(offer, PathHelp):
        path_job = PathJob(kind="path", site_packages="", hook=Hook(), offer=offer, **common)
        return described(path_job, map(PutOnPath, offer.folders))
    job = CudnnJob(
        kind="cudnn",
        site_packages=offer.site_packages or "",
        hook=offer.hook or Hook(),
        size=size_of("cudnn"),
        offer=offer,
        **common,
    )
    return described(job, _cudnn_changes(offer))


def help_for(snapshot: Snapshot, target: Target, step: str) -> CudnnHelp | PathHelp | None:
    """The best offer for a step. A copy that is on the disk saves a download, unless another would still hide it."""
    on_disk = path_help(snapshot, target, step) if step in ("cuda", "cudnn") else None
    fresh = cudnn_help(snapshot, target) if step == "cudnn" else None
    if on_disk is None:
        return fresh
    if on_disk.cautions and fresh and not fresh.cautions:
        return fresh
    return on_disk


def path_help(snapshot: Snapshot, target: Target, step: str | None = None) -> PathHelp | None:
    """The offer for a right CUDA or cuDNN that is on the disk but out of sight. `step` narrows it to one of the two."""
    loading = Loading(snapshot, target.environment(snapshot), target.build)
    if snapshot.os != "windows" or (loading.environment and loading.environment.from_store):
        return None
    folders = []
    rivals = []
    if step in (None, "cuda") and cuda_finding(loading) and (spares := loading.spare_cuda()):
        folders += [each.folder for each in spares]
        rivals += [load for load in loading.cuda_loads if load.state == "damaged"]
    if step in (None, "cudnn") and cudnn_finding(loading) and (spare := loading.spare_cudnn()):
        folders.append(spare.folder)
        rivals.append(loading.cudnn)
    usable = tuple(dict.fromkeys(folder for folder in folders if ";" not in folder))  # PATH splits at a semicolon
    if not usable:
        return None
    return PathHelp(usable, tuple(PutOnPath(folder).text for folder in usable), _still_winning(snapshot, rivals))


def cudnn_help(snapshot: Snapshot, target: Target) -> CudnnHelp | None:
    """The offer to install cuDNN: into the environment where there is one, since that beats every other copy."""
    environment = target.environment(snapshot)
    build = target.build
    loading = Loading(snapshot, environment, build)
    if build.pip_cuda or not cudnn_finding(loading) or (environment and environment.from_store):
        return None
    os = snapshot.os
    capability = main_capability(snapshot)
    download = cudnn.download_for(build, capability) or cudnn.CudnnDownload(build.cudnn, show(build.cuda))
    site = own_site_packages(environment) if environment else None
    if environment and site:
        folder = join(os, site, "nvidia", "cudnn", "bin" if os == "windows" else "lib")
        hook = hook_for(environment, build, wheels=True)
        offer = CudnnHelp(build, capability, download, environment.prefix, folder, (), hook=hook, site_packages=site)
    elif os == "windows":
        parent = snapshot.system.local_data or snapshot.system.home
        root = join(os, parent, f"cudnn-{download.name}-cuda-{download.for_cuda}")
        cautions = _still_winning(snapshot, [loading.cudnn])
        offer = CudnnHelp(build, capability, download, root, join(os, root, "bin"), (), cautions)
    else:
        return None
    return replace(offer, changes=tuple(change.text for change in _cudnn_changes(offer)))


def _cudnn_changes(offer: CudnnHelp) -> tuple[PlannedChange, ...]:
    lead_to_it = AddHook(offer.site_packages) if offer.site_packages else PutOnPath(offer.folder)
    return UnpackCudnn(offer.download.name, offer.folder), lead_to_it


def _still_winning(snapshot: Snapshot, loads: list[Load]) -> tuple[Text, ...]:
    """A caution for each of these copies that Windows would find before a folder at the front of the user's PATH."""
    overtaken = {folder.rstrip("\\").lower() for folder in snapshot.system.user_only_path}
    paths = (load.path for load in loads if load.path and load.state != "32-bit")
    return tuple(Text(_STILL_WINS, path=path) for path in paths if path.rpartition("\\")[0].lower() not in overtaken)
