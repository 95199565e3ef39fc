"""A program that misses one of its own files only because it was started from the wrong folder."""

import os
from dataclasses import dataclass
from pathlib import Path

from wizard.i18n import N_, Text
from wizard.run.last_error import last_missing_path

_MOST_FOLDERS_UP = 3


@dataclass(frozen=True)
class BetterFolder:
    """A folder from which the path that a program missed does lead to something."""

    folder: str
    missing: str

    @property
    def words(self) -> Text:
        words = N_("The program looks for {path} from the folder in which it starts. Start it in {folder}.")
        return Text(words, path=self.missing, folder=self.folder)


def better_folder(output: str, script: str, used: str) -> BetterFolder | None:
    """Look in the script's folder and those above it. `used` is the working folder that it had."""
    error = last_missing_path(output)
    missing = error.path if error else ""
    # A path that is there was missed for another reason, as after the program's own chdir.
    if not missing or os.path.exists(os.path.join(used, missing)):
        return None
    for folder in Path(os.path.abspath(script)).parents[: _MOST_FOLDERS_UP + 1]:
        if os.path.exists(os.path.join(folder, missing)):
            return BetterFolder(str(folder), missing)
        if os.path.exists(folder / ".git") or folder.parent == Path.home():  # the project ends here
            break
    return None
