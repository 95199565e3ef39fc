"""Looks in a project for the file that its program missed under another path, such as one from its author's PC."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from pathlib import Path

from wizard.explain.paths import MissingPath
from wizard.i18n import N_, Text
from wizard.project.repository import folders_above
from wizard.run.last_error import last_missing_path

_MOST_ENTRIES = 50_000
_MOST_IN_FOLDER = 2000
"""A dataset's folder must not use up the whole search."""
_ARCHIVE_ENDINGS = (".zip", ".tar.gz", ".tgz", ".tar", ".gz", ".7z", ".rar")
_NEVER_ENTERED = ("site-packages", "node_modules", "__pycache__", "__MACOSX")
_ELSEWHERE = N_(
    "The program cannot find {path}, but the project has one of that name. If that is the right one, "
    "change the path in the program's code or settings to: {found}"
)
_STILL_PACKED = N_("The program cannot find {path}. It may still be packed in {archive}: unpack that, and try again.")


def note_on_missing_file(output: str, script: str, used: str) -> Text | None:
    """Say where the project has what the program missed. `used` is the working folder that it had."""
    missing = last_missing_path(output)
    if missing is None or missing.is_written or missing.has_special_character:
        return None
    if os.path.exists(os.path.join(used, missing.path)):  # it was missed in WSL2, or after the program's own chdir
        return None
    parts = [part for part in missing.with_slashes.lower().split("/") if part not in ("", ".", "..")]
    top = _top_of_project(script)
    if not parts or top is None:
        return None
    names = {parts[-1], *(part + ending for part in parts for ending in _ARCHIVE_ENDINGS)}
    candidates = [Path(entry.path) for entry in _entries(top) if entry.name.lower() in names]
    same_name = [each for each in candidates if each.name.lower() == parts[-1]]
    archives = (each for each in candidates if each.name.lower() != parts[-1])
    if archive := next((each for each in archives if not _is_unpacked(each)), None):
        return Text(_STILL_PACKED, path=_as_written(missing), archive=str(archive))
    if found := _likeliest(same_name, parts, top):
        return Text(_ELSEWHERE, path=_as_written(missing), found=_as_seen_from(used, found))
    return None


def _top_of_project(script: str) -> Path | None:
    """None for a script that lies directly in the home folder, which is no project."""
    folder = os.path.dirname(os.path.abspath(script))
    above = folders_above(folder)
    top = Path(os.path.normpath(os.path.join(folder, above[-1].path if above else "")))
    return None if top in (Path.home(), *Path.home().parents) else top


def _entries(top: Path) -> Iterator[os.DirEntry[str]]:
    """List what lies in a folder and below, the nearest first, up to a limit. Links are not followed."""
    waiting = deque([str(top)])
    room = _MOST_ENTRIES
    while waiting and room > 0:
        try:
            with os.scandir(waiting.popleft()) as scan:
                entries = sorted(islice(scan, _MOST_IN_FOLDER), key=lambda entry: entry.name)
        except OSError:
            continue
        room -= max(len(entries), 20)  # opening a folder costs as much as some entries
        yield from entries
        entered = (each for each in entries if not each.name.startswith(".") and each.name not in _NEVER_ENTERED)
        waiting += (each.path for each in entered if each.is_dir(follow_symlinks=False))


def _likeliest(paths: Sequence[Path], parts: Sequence[str], top: Path) -> Path | None:
    """Pick the one path whose end has the most in common with the missing one. None where two are as good."""
    scores = {path: _parts_in_common(path, parts) for path in paths}
    highest = max(scores.values(), default=0)
    best = [path for path in paths if scores[path] == highest]
    if len(best) != 1:
        return None
    (path,) = best
    # A folder's name alone says little: TensorBoard's logs/train is not the missing data/train.
    is_chance = path.is_dir() and scores[path] == 1 and len(parts) > 1 and path.parent != top
    return None if is_chance else path


def _parts_in_common(path: Path, parts: Sequence[str]) -> int:
    pairs = zip(reversed(path.parts), reversed(parts), strict=False)
    return len(list(takewhile(lambda pair: pair[0].lower() == pair[1], pairs)))


def _is_unpacked(archive: Path) -> bool:
    ending = next(each for each in _ARCHIVE_ENDINGS if archive.name.lower().endswith(each))
    unpacked = Path(str(archive)[: -len(ending)])
    # A repository often has the folder already, with only a placeholder in it.
    return unpacked.is_file() or any(not each.name.startswith(".") for each in islice(unpacked.glob("*"), 2))


def _as_written(missing: MissingPath) -> str:
    return missing.path.replace("\\\\", "\\")


def _as_seen_from(folder: str, path: Path) -> str:
    """Give a path that works in code on Windows, on Linux and in WSL2 alike, where the drive allows it."""
    is_on_drive = path.drive == Path(os.path.abspath(folder)).drive
    return Path(os.path.relpath(path, folder) if is_on_drive else path).as_posix()
