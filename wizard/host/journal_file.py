"""The stored form of the journal, which lists the wizard's changes. Set-up writes it, and the scan reads it too."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from wizard.errors import SetupError
from wizard.host.base import Host
from wizard.host.readable import require_readable
from wizard.i18n import _
from wizard.installed_files import JOURNAL
from wizard.json_decoding import from_json

FORMAT = 2
"""Version 2 added notebooks, and the hash of a file that stands alone."""
Purpose = Literal["private", "repair", "cudnn", "path"]
_LARGEST = 1 << 26


@dataclass(frozen=True)
class Entry:
    """One change, with what undo needs to take it back."""

    kind: Literal["files", "shortcut", "path", "lock", "notebook"]
    purpose: Purpose
    place: str
    """The environment or folder that the change is for."""
    subject: str = ""
    """The work folder of a change to files, the folder put on PATH, or else the one file that was made."""
    made_folders: tuple[str, ...] = ()
    path_before: str | None = None
    path_after: str | None = None
    distribution: str | None = None
    """The WSL distribution that holds the place, if any."""
    done: bool = False
    """False from before the change begins until it is complete."""
    sha256: str = ""
    """The hash of what the wizard wrote to a shortcut or notebook. Empty in version 1."""


@dataclass(frozen=True)
class _Stored:
    format: int
    entries: tuple[Entry, ...] = ()


def journal_path(host: Host) -> str:
    return host.path.join(host.state_folder(), JOURNAL)


def read_entries(host: Host) -> list[Entry]:
    """The journal's entries, the oldest first. SetupError if it is unreadable, damaged or a newer wizard's."""
    path = journal_path(host)
    text = host.read_text(path, _LARGEST)
    if not text:
        require_readable(host, path)
    if not text and not host.is_file(path):
        return []
    try:
        data = json.loads(text)
        if data["format"] > FORMAT:
            raise SetupError(_("A newer wizard has made changes on this PC. Update the wizard to go on."))
        return list(from_json(_Stored, data).entries)
    except (ValueError, KeyError, TypeError, RecursionError):
        words = _("The list of changes in {path} is damaged. Delete it to go on; undo then cannot take them back.")
        raise SetupError(words.format(path=path)) from None


def write_entries(host: Host, entries: Sequence[Entry]) -> None:
    """Replace the journal. With no entries, delete it."""
    if entries:
        stored = _Stored(FORMAT, tuple(entries))
        host.changes.write_text(journal_path(host), json.dumps(asdict(stored), indent=1))
    else:
        host.changes.delete(journal_path(host))


def known_places(host: Host, distribution: str | None = None) -> list[str]:
    """The folders that the wizard has changed on this host, or in one of its distributions.

    A journal that cannot be read gives none.
    """
    try:
        entries = read_entries(host)
    except SetupError:
        return []
    return list(dict.fromkeys(entry.place for entry in entries if entry.distribution == distribution))
