"""Compares a job with what is on the disk at this moment."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from wizard.catalog.builds import TENSORFLOW_PACKAGES
from wizard.catalog.nvrtc import NVRTC_11, NVRTC_UNVERSIONED
from wizard.catalog.pins import CONDA_LIBRARIES
from wizard.catalog.recipes import GRAPHVIZ_LIBRARIES, Group, Pin
from wizard.catalog.tf1_mode import CONTRIB_FOLDER
from wizard.host.changes import InstalledWheel
from wizard.plan.job import Job, Link
from wizard.plan.moving import old_prefix
from wizard.setup.context import SetupContext
from wizard.setup.sharing import altered_conda_packages

_NVRTC_11_WHEEL = "nvidia-cuda-nvrtc-cu11"


@dataclass(frozen=True)
class Lacking:
    """The difference between a job's packages and what is on the disk at this moment."""

    conda: list[Pin]
    wheels: list[Pin]
    leaving: list[str]
    """The .dist-info folders of the packages that are removed or replaced, and the links that go with them."""
    rattler: Pin | None
    """py-rattler, where conda packages are lacking inside WSL. Elsewhere the wizard's own copy serves."""
    uv: Pin | None
    """uv, where wheels are lacking."""
    graphviz: Pin | None = None
    contrib: Pin | None = None

    @property
    def files(self) -> list[Pin]:
        return [pin for pin in (*self.conda, *self.wheels, self.rattler, self.uv, self.graphviz, self.contrib) if pin]


def find_lacking(context: SetupContext, job: Job, pins: Sequence[Pin]) -> Lacking:
    """Work out which of the pins must be installed, and what must make way."""
    installed = context.target.changes.installed_wheels(job.site_packages)
    removals = [name for name in job.removals if name in installed]
    afresh = set(job.reinstall)
    if any(name in TENSORFLOW_PACKAGES for name in removals):
        afresh.update(TENSORFLOW_PACKAGES)  # the one that goes takes the files that they share along
    if _has_moved(job):
        with_commands = {(name, each.version) for name, each in installed.items() if each.has_commands}
        afresh.update(pin.name for pin in pins if (pin.name, pin.version) in with_commands)
    conda = _lacking_conda(context, job, pins)
    every_wheel = (pin for pin in pins if not pin.subdir and not pin.is_tool)
    wheels = [pin for pin in every_wheel if pin.name in afresh or not _is_installed(pin, installed.get(pin.name))]
    leaving = _record_folders(context, job, installed, [*removals, *(pin.name for pin in wheels)])
    return Lacking(
        conda=conda,
        wheels=wheels,
        leaving=[*leaving, *_stale_links(context, job, installed)],
        rattler=_tool(pins, "wsl") if conda else None,
        uv=_tool(pins, "engine") if wheels else None,
        graphviz=_unless_unpacked(context, job, _tool(pins, "graphviz"), GRAPHVIZ_LIBRARIES),
        contrib=_unless_unpacked(context, job, _tool(pins, "contrib"), CONTRIB_FOLDER),
    )


def _tool(pins: Sequence[Pin], group: Group) -> Pin | None:
    return next((pin for pin in pins if pin.group == group), None)


def _unless_unpacked(context: SetupContext, job: Job, pin: Pin | None, folder: str) -> Pin | None:
    """Give the pin of a wheel of which one folder is taken, unless site-packages has that already."""
    path = context.target.path.join(job.site_packages, folder)
    return pin if pin and not context.target.list_folder(path) else None


def _is_installed(pin: Pin, found: InstalledWheel | None) -> bool:
    if found is None or not found.whole:
        return False
    return found.version == pin.version or pin.group == "extras"  # the user is free to update those


def _lacking_conda(context: SetupContext, job: Job, pins: Sequence[Pin]) -> list[Pin]:
    """List the conda packages that are not there by name. Planning has refused a folder with another Python."""
    records = context.target.list_folder(context.target.path.join(job.conda_folder or job.prefix, "conda-meta"))
    present = {name.rsplit("-", 2)[0] for name in records} if context.target.is_file(job.python) else set()
    present -= altered_conda_packages(context.target, job)
    if _has_moved(job):
        present &= set(CONDA_LIBRARIES)
    return [pin for pin in pins if pin.subdir and pin.name not in present]


def lacking_links(context: SetupContext, job: Job) -> list[Link]:
    return [link for link in job.links if not context.target.is_file(link.path)]


def _record_folders(
    context: SetupContext, job: Job, installed: Mapping[str, InstalledWheel], names: Iterable[str]
) -> list[str]:
    """List the .dist-info folders of these packages, where they say which files to remove."""
    join = context.target.path.join
    folders = (join(job.site_packages, installed[name].record) for name in names if name in installed)
    return [folder for folder in folders if context.target.is_file(join(folder, "RECORD"))]


def _has_moved(job: Job) -> bool:
    """Whether the job's programs must be installed again, because the old place is written into them."""
    return job.kind == "private" and old_prefix(job) is not None


def _stale_links(context: SetupContext, job: Job, installed: Mapping[str, InstalledWheel]) -> list[str]:
    """List the link that was made for CUDA 11's NVRTC, if that is gone or is about to go. No RECORD lists it."""
    host = context.target
    folder = host.path.join(job.site_packages, "nvidia", "cudnn", "lib")
    link = host.path.join(folder, NVRTC_UNVERSIONED)
    keeps_target = _NVRTC_11_WHEEL in installed and _NVRTC_11_WHEEL not in job.removals
    is_wanted = keeps_target or any(each.path == link for each in job.links)
    if is_wanted or NVRTC_UNVERSIONED not in host.list_folder(folder):
        return []
    return [link] if host.real_path(link).endswith(f"/cuda_nvrtc/lib/{NVRTC_11}") else []
