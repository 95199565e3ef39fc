"""WSL as Windows records it. The registry reads the same in every language, and reading it starts no distribution."""

import posixpath
import re

from wizard.host.base import Host
from wizard.host.journal_file import known_places
from wizard.scan.disk import Disk
from wizard.scan.system import windows_release
from wizard.snapshot import Distribution, Wsl

_DISTRIBUTIONS = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Lxss"
_SERVICES = r"HKLM\SYSTEM\CurrentControlSet\Services"
_SERVICING = r"HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Component Based Servicing"
_STATE_INSTALLED = 1
_FLAG_VIRTUAL_MACHINE = 8
_NOT_FOR_PEOPLE = ("docker-desktop", "rancher-desktop", "podman-")
_FIRST_BUILD_WITH_VFP = 22621  # Windows 11 22H2


def probe_wsl(host: Host) -> Wsl:
    """How far WSL is set up on this Windows PC."""

    def has_service(name: str) -> bool:
        return bool(host.registry_values(f"{_SERVICES}\\{name}"))

    # WSL's own test for the Virtual Machine Platform, which version 2 runs on. Hyper-V alone brings the first two.
    platform = ["vmcompute", "HNS"]
    _name, build = windows_release(host)
    if build and build >= _FIRST_BUILD_WITH_VFP:
        platform.append("VfpExt")
    has_wsl = has_service("WslService") or has_service("LxssManager")  # the Store's, or Windows' own
    return Wsl(
        installed=has_wsl and all(map(has_service, platform)),
        virtualisation=host.virtualisation(),
        restart_pending="rebootpending" in map(str.lower, host.registry_subkeys(_SERVICING)),
        distributions=distributions(host),
    )


def distributions(host: Host) -> tuple[Distribution, ...]:
    """The installed distributions, without those that container tools keep for themselves."""
    default = str(host.registry_values(_DISTRIBUTIONS).get("defaultdistribution", ""))
    found = []
    for key in host.registry_subkeys(_DISTRIBUTIONS):
        values = host.registry_values(f"{_DISTRIBUTIONS}\\{key}")
        name = str(values.get("distributionname", ""))
        is_installed = values.get("state", _STATE_INSTALLED) == _STATE_INSTALLED
        if not name or not is_installed or name.startswith(_NOT_FOR_PEOPLE):
            continue
        flags = values.get("flags")  # the value "Version" is the file system's, not WSL's
        version = 2 if isinstance(flags, int) and flags & _FLAG_VIRTUAL_MACHINE else 1
        flavor, os_version = _linux_of(name, values)
        found.append(
            Distribution(
                name,
                version,
                is_default=key.lower() == default.lower(),
                # One that logs in as root will never ask for a user again, and works as it is.
                has_user=values.get("runoobe") != 1,
                flavor=flavor,
                os_version=os_version,
                environments=tuple(map(posixpath.basename, known_places(host, name))),
            )
        )
    return tuple(found)


def _linux_of(name: str, values: dict[str, str | int]) -> tuple[str | None, str | None]:
    """Which Linux a distribution is, and its version. WSL records both from 2.4.4 on; before, only a name may tell."""
    if values.get("flavor"):
        return str(values["flavor"]).lower(), str(values.get("osversion", "")) or None
    names = f"{name} {values.get('packagefamilyname', '')}".lower()
    if "ubuntu" not in names:
        return None, None
    version = re.search(r"ubuntu-?(\d\d\.\d\d)", names)
    return "ubuntu", version[1] if version else None


def probe_linux_driver(disk: Disk) -> str | None:
    """A file of a Linux driver inside WSL. WSL's own libcuda has no driver version in its name."""
    for folder in ("/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib"):
        for name in disk.entries(folder):
            if re.fullmatch(r"libcuda\.so\.\d{3}\.[\d.]+", name):
                return f"{folder}/{name}"
    return None
