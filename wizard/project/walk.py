"""Finds the files of a project that are worth reading."""

import os
import re
from collections import deque
from dataclasses import dataclass, field
from itertools import islice

from wizard.project.model import Place, Unread

MOST_ENTRIES = 200_000
_SAMPLE = 300
"""A folder is data if this many of its entries hold no code."""
CODE_ENDINGS = (".py", ".ipynb")
_NEVER_ENTERED = re.compile(
    r"\..*|node_modules|(site|dist)-packages|__pycache__|__pypackages__|__MACOSX|.*\.(egg|dist)-info|build|dist"
    r"|wandb|mlruns"
)
_DATA_NAME = re.compile(r"(.*[-_ ])?(data|datasets?|images?|imgs?|videos?|audio|annotations|labels|logs)", re.I)
_ENVIRONMENT_SIGNS = {"pyvenv.cfg", "conda-meta"}
_ONLINE_ONLY = 0x400000 | 0x1000  # FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS and FILE_ATTRIBUTE_OFFLINE, as OneDrive sets


@dataclass
class Listing:
    """A project's files, relative to its folder and with forward slashes. Those nearest the top come first."""

    files: list[str] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    """The folders that gave nothing, each with its closing slash."""


def list_files(root: str, with_data: bool = False) -> Listing:
    """List the files, without environments, data folders and links to folders. Raises OSError for the root only.

    `with_data` also enters the folders that are only named like data.
    """
    listing = Listing()
    waiting = deque([""])
    seen = set()
    entries_seen = 0
    while waiting:
        folder = waiting.popleft()
        path = os.path.realpath(os.path.join(root, folder))
        if path in seen:  # a Windows junction does not count as a link
            continue
        seen.add(path)
        if entries_seen > MOST_ENTRIES:
            listing.unread.append(Unread(Place(folder), "too-many"))
            break
        try:
            entries = _entries(path, not folder, with_data)
        except OSError as error:
            if not folder:
                raise
            listing.unread.append(Unread(Place(folder), "unreadable", error.strerror or ""))
            continue
        if not entries:
            listing.passed_over.append(folder)
        entries_seen += max(len(entries), 20)  # opening a folder costs as much as some entries
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                listing.files.append(folder + entry.name)
            elif not _NEVER_ENTERED.fullmatch(entry.name):
                waiting.append(f"{folder}{entry.name}/")
    return listing


def is_online_only(status: os.stat_result) -> bool:
    """Whether reading this file would download it."""
    return bool(getattr(status, "st_file_attributes", 0) & _ONLINE_ONLY)


def _entries(path: str, is_root: bool, with_data: bool) -> list[os.DirEntry[str]]:
    """List a folder by name; nothing for an environment or a data folder."""
    with os.scandir(path) as scan:
        entries = list(islice(scan, _SAMPLE))
        if not is_root and _is_passed_over(os.path.basename(path), [entry.name for entry in entries], with_data):
            return []
        entries += islice(scan, MOST_ENTRIES)
    if any(entry.name in _ENVIRONMENT_SIGNS for entry in entries):  # the project lives in its own environment
        entries = [each for each in entries if each.name.lower() not in ("lib", "lib64", "bin", "scripts", "share")]
    return sorted(entries, key=lambda entry: entry.name)


def _is_passed_over(name: str, sample: list[str], with_data: bool) -> bool:
    if "conda-meta" in sample:
        return True
    if any(each.lower().endswith(CODE_ENDINGS) for each in sample):  # beginners often write inside their venv
        return False
    return "pyvenv.cfg" in sample or len(sample) == _SAMPLE or (not with_data and bool(_DATA_NAME.fullmatch(name)))
