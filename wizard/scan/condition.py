"""What has befallen an environment's folder: a move, an interrupted change, or files that may not be read."""

import re
from collections.abc import Iterator, Mapping

from wizard.condition import Condition
from wizard.installed_files import CHANGE_RECORD, CONSTRAINTS, MARKER, STAGE, WORK_FOLDERS, pip_settings_name
from wizard.scan.disk import Disk
from wizard.scan.packages import Package
from wizard.snapshot import TensorFlow

_FOLDER_OF_LIMITS = re.compile(rf"file://(\S*)/{re.escape(CONSTRAINTS)}")
_ACTIVATED = re.compile(r"""VIRTUAL_ENV=["']?((?:/|[A-Za-z]:\\)[\w .\\/-]+)["']?\r?$""", re.MULTILINE | re.ASCII)
"""Only a plain path is read. Other letters may have been garbled by a code page, or by the shell's quoting."""
_LEFTOVER = re.compile(r"(?P<name>~[-~.=%0-9]*(?P<ending>[a-z_]+))(-(?P<version>[0-9][\w.+]*)\.dist-info)?")
"""pip renames a folder before it deletes it, by writing over the first letters: numpy becomes ~umpy or ~-mpy."""


def read_condition(
    disk: Disk, prefix: str, site: str, packages: Mapping[str, Package], tensorflow: TensorFlow | None
) -> Condition:
    """Describe the folder. For one to which nothing has happened, this reads next to nothing more than the scan has."""
    works = disk.folders(prefix, WORK_FOLDERS, "*")
    recorded = [disk.entries(work) for work in works if CHANGE_RECORD in disk.entries(work)]
    leftovers = sorted(name for name in disk.entries(site) if name.startswith("~"))
    return Condition(
        moved_from=_moved_from(disk, prefix),
        activates=_gone_folder_in_activate(disk, prefix),
        has_records=bool(recorded),
        is_half_changed=any(STAGE in entries for entries in recorded),
        unreadable=_unreadable(disk, prefix, site, tensorflow),
        pip_leftovers=tuple(leftovers),
        half_removed=tuple(_half_removed(disk, site, leftovers, packages, tensorflow)),
    )


def _moved_from(disk: Disk, prefix: str) -> str | None:
    """Give the folder in which pip's settings expect the wizard's limits, if that is not this one."""
    if not disk.find(prefix, CONSTRAINTS):
        return None
    match = _FOLDER_OF_LIMITS.search(disk.text(prefix, pip_settings_name(disk.windows)))
    if match is None:
        return None
    folder = _path_of(disk, match[1])
    if disk.key(folder) == disk.key(prefix):
        return None
    is_other_name = not disk.is_remote(folder) and disk.key(disk.real_path(folder)) == disk.key(disk.real_path(prefix))
    return None if is_other_name else folder


def _gone_folder_in_activate(disk: Disk, prefix: str) -> str | None:
    script = "Scripts/activate.bat" if disk.windows else "bin/activate"
    # The cure writes pyvenv.cfg again too, and would turn this setting off.
    is_plain_venv = "include-system-site-packages = false" in disk.text(prefix, "pyvenv.cfg")
    match = _ACTIVATED.search(disk.text(prefix, script)) if is_plain_venv else None
    if match is None or disk.key(match[1]) == disk.key(prefix) or disk.is_remote(match[1]):
        return None
    return None if disk.entries(match[1]) else match[1]


def _path_of(disk: Disk, address: str) -> str:
    """Turn what follows file:// into a path on the scanned system."""
    if "%" in address:
        from urllib.parse import unquote  # slow to import

        address = unquote(address, errors="surrogateescape")
    if not disk.windows:
        return address
    return disk.join(address[1:] if address.startswith("/") else f"//{address}")


def _unreadable(disk: Disk, prefix: str, site: str, tensorflow: TensorFlow | None) -> str | None:
    """Give what this user may not read: the packages where TensorFlow seems absent or incomplete, or the marker."""
    if tensorflow is None:
        suspects = [] if disk.entries(site) else [site]
    elif tensorflow.folder is None:
        suspects = [disk.join(site, "tensorflow"), disk.join(site, "tensorflow", "python")]
    else:
        suspects = []
    if marker := disk.find(prefix, MARKER):
        suspects.append(marker)
    return next(filter(disk.host.is_unreadable, suspects), None)


def _half_removed(
    disk: Disk, site: str, leftovers: list[str], packages: Mapping[str, Package], tensorflow: TensorFlow | None
) -> Iterator[str]:
    """Give a requirement, such as numpy==1.26.4, for each vital package whose folder or record pip has renamed."""
    vital = ["tensorflow"] if tensorflow is None else ["numpy", "protobuf", *tensorflow.requires]
    matches = [match for match in map(_LEFTOVER.fullmatch, leftovers) if match]
    for name in dict.fromkeys(vital):
        own = [each for each in matches if len(each["name"]) == len(name) and name.endswith(each["ending"])]
        versions = [each["version"] for each in own if each["version"]]
        has_lost_folder = len(versions) < len(own) and name not in disk.entries(site)
        if name not in packages and versions:
            yield f"{name}=={versions[-1]}"
        elif name in packages and has_lost_folder and packages[name].site_packages == site:
            yield f"{name}=={packages[name].version}"
