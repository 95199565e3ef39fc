"""Why a change in the journal cannot be taken back just now."""

from dataclasses import dataclass
from typing import Literal

from wizard.host.base import Host
from wizard.i18n import N_, Text
from wizard.installed_files import CHANGE_RECORD
from wizard.quoting import command_line
from wizard.setup.journal import Entry
from wizard.snapshot import OsName

ObstacleKind = Literal["no-folder", "absent", "damaged", "unreadable", "newer"]
"""The environment's folder is not found; or else, what is wrong with the change's record."""
_WORDS: dict[ObstacleKind, str] = {
    "no-folder": N_("{folder} was not found. It may have been moved or deleted, or its drive is not connected."),
    "absent": N_("The wizard's record of its change to {folder} is gone: {path}"),
    "damaged": N_("The wizard's record of its change to {folder} is damaged: {path}"),
    "unreadable": N_("You may not read {path}. It may belong to another user, or to an administrator."),
    "newer": N_("A newer wizard has made changes on this PC. Update the wizard to go on."),
}


@dataclass(frozen=True)
class Obstacle:
    """What keeps the changes to one folder from being taken back. They stay in the journal meanwhile."""

    kind: ObstacleKind
    place: str
    distribution: str | None
    record: str

    @property
    def reason(self) -> Text:
        return Text(_WORDS[self.kind], folder=self.place, path=self.record)

    @property
    def can_be_forgotten(self) -> bool:
        """Whether the user may say that it is gone for good. What is only out of reach is not."""
        return self.kind not in ("unreadable", "newer")

    def ways_on(self, os: OsName) -> list[Text]:
        """Give the commands that get past it, for a terminal of that system."""
        if not self.can_be_forgotten:
            return []
        undo = ["tf-gpu-wizard", "undo"]
        if self.distribution:
            undo += ["--distribution", self.distribution]
        typed_in = "windows" if self.distribution else os
        elsewhere = command_line(typed_in, *undo, "--dir", "FOLDER")
        forget = command_line(typed_in, *undo, "--dir", self.place, "--forget")
        if_gone = Text(N_("If it is gone for good, run: {command}"), command=forget)
        if self.kind == "damaged":
            return [if_gone]
        return [Text(N_("If you have moved the folder, name its new place: {command}"), command=elsewhere), if_gone]


def obstacle_to(host: Host, entry: Entry) -> Obstacle | None:
    """Say what keeps a change to files from being taken back, if anything does."""
    state = host.changes.record_state(entry.subject)
    if state == "ok":
        return None
    kind: ObstacleKind = state
    if state == "absent":
        has_folder = not host.changes.probe(entry.place).missing
        # With no record, an unfinished change has moved nothing yet, or has been taken back already.
        if not entry.done and (has_folder or entry.place in entry.made_folders):
            return None
        kind = "absent" if has_folder else "no-folder"
    return Obstacle(kind, entry.place, entry.distribution, host.path.join(entry.subject, CHANGE_RECORD))
