"""What an environment's hook should load and set, and the links that go with it."""

from collections.abc import Iterator
from dataclasses import replace

from wizard.catalog.builds import Build
from wizard.catalog.libraries import cudnn_part_names
from wizard.catalog.nvrtc import NVRTC_11, NVRTC_UNVERSIONED, nvrtc_need, nvrtc_patterns
from wizard.diagnose.cards import main_capability
from wizard.installed_files import Hook, Place, Settings
from wizard.plan.changes import AddHook, PlannedChange, SetCard, SetFusion, SetXla, UpdateHook
from wizard.plan.job import Link
from wizard.quoting import join
from wizard.snapshot import Environment, Role, Snapshot
from wizard.versions import Version, parse

_FIRST_WITH_WHEELS = (11, 2)
"""NVIDIA's wheels serve the builds for this CUDA and later ones."""
_LOAD_ORDER: tuple[Role, ...] = ("cudart", "cublasLt", "cublas", "cufft", "curand", "cusparse", "cusolver")


def libraries_in_order(build: Build) -> tuple[str, ...]:
    """List the files for the hook to load, each after those that it needs."""
    names = []
    if build.os != "windows" and build.cuda >= (12,):
        names.append(f"libnvJitLink.so.{build.cuda[0]}")
    names += [build.cuda_files[role] for role in _LOAD_ORDER if role in build.cuda_files]
    if build.os != "windows" and build.cuda >= (11,):
        names += nvrtc_patterns(build.cuda)  # TensorFlow does not load it, and some cuDNN wheels cannot find it
    return (*names, *cudnn_part_names(build.os, build.cudnn[0]), build.cudnn_file)


def private_hook(build: Build, settings: Settings) -> Hook:
    uses_conda = build.os == "windows" or build.cuda < _FIRST_WITH_WHEELS
    search: tuple[Place, ...] = ("conda", "wheels") if uses_conda else ("wheels",)
    return Hook(True, search, libraries_in_order(build), settings=settings)


def hook_for(environment: Environment, build: Build, wheels: bool, added: bool = False) -> Hook:
    """Give the hook for an environment that exists, keeping its settings.

    With `added`, the libraries that a repair adds from conda-forge come first. With `wheels`, NVIDIA's wheels do.
    """
    old = environment.hook or Hook()
    search: list[Place] = ["added"] if added or "added" in old.search else []
    if old.private:
        usual = private_hook(build, old.settings)
        return replace(usual, search=(*search, *usual.search))
    if wheels or "wheels" in old.search:
        search.append("wheels")
    if environment.kind == "conda":
        search.append("conda")
    return Hook(False, tuple(search), libraries_in_order(build), settings=old.settings)


def saved_settings(environment: Environment | None) -> Settings:
    return environment.hook.settings if environment and environment.hook else Settings()


def safe_settings(
    snapshot: Snapshot, environment: Environment | None, build: Build, card: str | None = None
) -> Settings:
    """Give the saved settings, without a card that is gone, and with XLA's fusion off where it may fail.

    `card` is the UUID of a card that the user has just chosen.
    """
    settings = saved_settings(environment)
    settings = replace(settings, card=card or settings.card)
    present = [each.uuid for each in snapshot.cards]
    if present and all(present) and settings.card not in present:
        settings = replace(settings, card=None)
    chosen = (parse(each.capability) for each in snapshot.cards if settings.card and each.uuid == settings.card)
    if settings.uses_fusion and build.fusion_may_fail(next(chosen, main_capability(snapshot))):
        return replace(settings, fused_convolution=False)
    return settings


def hook_changes(old: Hook | None, new: Hook, site_packages: str) -> Iterator[PlannedChange]:
    """Name the change to the hook's files, if there is one."""
    if old is None:
        yield AddHook(site_packages)
    elif old != new:
        yield UpdateHook(site_packages)


def setting_changes(snapshot: Snapshot, old: Settings, new: Settings) -> Iterator[PlannedChange]:
    """Name each setting that differs."""
    if old.fused_convolution != new.fused_convolution:
        yield SetFusion(new.fused_convolution)
    if old.xla != new.xla:
        yield SetXla(new.xla)
    if old.card != new.card:
        names = {card.uuid: card.name for card in snapshot.cards if card.uuid}
        yield SetCard(names.get(new.card, new.card) if new.card else None)


def libdevice_links(build: Build, conda_folder: str) -> tuple[Link, ...]:
    """Give the link that puts conda-forge's libdevice where XLA looks for it."""
    if build.os == "windows":
        return ()
    return (Link(f"{conda_folder}/nvvm/libdevice/libdevice.10.bc", f"{conda_folder}/lib/libdevice.10.bc"),)


def nvrtc_links(build: Build, cudnn: Version, site_packages: str) -> tuple[Link, ...]:
    """Give the link that this cuDNN wheel needs, if any. Loading NVRTC first does not help: it asks by another name."""
    need = nvrtc_need(cudnn)
    if build.os == "windows" or need is None or need.file != NVRTC_UNVERSIONED:
        return ()
    nvidia = join(build.os, site_packages, "nvidia")
    return (Link(f"{nvidia}/cudnn/lib/{NVRTC_UNVERSIONED}", f"{nvidia}/cuda_nvrtc/lib/{NVRTC_11}"),)
