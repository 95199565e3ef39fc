"""The operating system, processor and disk."""

import re
from dataclasses import replace

from wizard.catalog.builds import newest_release, vc_runtime_files
from wizard.host.base import Host
from wizard.host.fresh_environ import SYSTEM_KEY, stored_variables
from wizard.scan.disk import Disk
from wizard.snapshot import System

_VARIABLES = (
    "CUDA_VISIBLE_DEVICES",
    "CUDA_DEVICE_ORDER",
    "CUDA_FORCE_PTX_JIT",
    "CUDA_HOME",
    "CUDA_PATH",
    "KERAS_BACKEND",
    "LD_LIBRARY_PATH",
    "PATH",
    "PYTHONHOME",
    "PYTHONPATH",
    "TF_CPP_MIN_LOG_LEVEL",
    "TF_FORCE_GPU_ALLOW_GROWTH",
    "TF_GPU_ALLOCATOR",
    "TF_USE_LEGACY_KERAS",
    "TF_XLA_FLAGS",
    "XLA_FLAGS",
)
_FIRST_WINDOWS_11_BUILD = 22000
_SMART_APP_CONTROL_ON = 1  # 0 is off, and 2 is evaluation


def probe_system(disk: Disk) -> System:
    """Describe the PC around the card. Of the variables, only those that change what TensorFlow does are kept."""
    processor = disk.host.processor()
    system = System(
        machine=processor.machine,
        cpu=processor.name,
        avx=processor.avx,
        glibc=disk.host.glibc(),
        free_disk=disk.host.free_disk(disk.home),
        home=disk.home,
        home_is_ascii=disk.home.isascii(),
        variables={name: disk.environ[name] for name in _VARIABLES if name in disk.environ},
        documents=disk.host.documents(),
    )
    if disk.windows:
        return _with_windows_facts(disk, system)
    return replace(system, name=_linux_release(disk), wsl_1=_name_on_wsl_1(disk))


def _name_on_wsl_1(disk: Disk) -> str | None:
    """WSL 1 has no Linux kernel, and reports one such as 4.4.0-19041-Microsoft."""
    if disk.host.os != "wsl" or not disk.text("/proc/sys/kernel/osrelease", limit=256).strip().endswith("-Microsoft"):
        return None
    return disk.host.distribution or disk.environ.get("WSL_DISTRO_NAME", "Ubuntu")


def _with_windows_facts(disk: Disk, system: System) -> System:
    name, build = windows_release(disk.host)
    system32 = disk.join(disk.windows_folder, "System32")
    runtime = disk.find(system32, "msvcp140.dll")
    runtime_version = disk.binary(runtime).file_version.split(" ")[0] if runtime else ""
    file_system = disk.host.registry_values(r"HKLM\SYSTEM\CurrentControlSet\Control\FileSystem")
    policy = disk.host.registry_values(r"HKLM\SYSTEM\CurrentControlSet\Control\CI\Policy")
    return replace(
        system,
        name=name,
        build=build,
        vc_runtime=runtime_version or None,
        vc_runtime_missing=tuple(each for each in vc_runtime_files(newest_release()) if not disk.find(system32, each)),
        long_paths=file_system.get("longpathsenabled") == 1,
        system_drive=disk.system_drive,
        local_data=disk.environ.get("LOCALAPPDATA", ""),
        user_only_path=_user_only_path(disk),
        smart_app_control=policy.get("verifiedandreputablepolicystate") == _SMART_APP_CONTROL_ON,
    )


def _user_only_path(disk: Disk) -> tuple[str, ...]:
    """The folders with NVIDIA's libraries that are on the user's PATH and not on the system's."""
    system = stored_variables(disk.host.registry_values(SYSTEM_KEY), {}, disk.environ)
    shared = {disk.key(each) for each in disk.tidy_path(system)}
    return tuple(
        each for each in disk.tidy_path(disk.environ) if disk.key(each) not in shared and disk.library_files(each)
    )


def windows_release(host: Host) -> tuple[str, int | None]:
    """Windows' name, such as "Windows 11 Home 23H2", and its build number."""
    values = host.registry_values(r"HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion")
    number = str(values.get("currentbuildnumber", ""))
    build = int(number) if number.isdecimal() else None
    name = str(values.get("productname", "Windows"))
    if build and build >= _FIRST_WINDOWS_11_BUILD:  # the registry still says Windows 10
        name = name.replace("Windows 10", "Windows 11")
    return f"{name} {values.get('displayversion') or values.get('releaseid') or ''}".strip(), build


def _linux_release(disk: Disk) -> str:
    match = re.search(r'^PRETTY_NAME="?([^"\n]+)', disk.text("/etc/os-release"), re.MULTILINE)
    return match[1] if match else "Linux"
