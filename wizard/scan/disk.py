"""The host's files for the length of one scan, with each folder listed and each binary read only once."""

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import translate
from functools import cache

from wizard.catalog.libraries import role_of
from wizard.host.base import Binary, Host, UserFolder


class Disk:
    """A cached, read-only view of a host's files and variables. Make a new one for each scan.

    With `spares_cloud`, a file that is kept online only reads as empty, and is noted in `left_in_cloud`.
    """

    def __init__(self, host: Host, spares_cloud: bool = False) -> None:
        self.host = host
        self.path = host.path
        self.windows = host.os == "windows"
        self.environ = host.fresh_environ()
        self.home = host.home()
        self.left_in_cloud: list[str] = []
        self.crowded_folders: list[str] = []
        """The folders that hold too many others to be searched for Pythons."""
        self.wanted_folders: list[str] = []
        """The environments that the user has pointed to. Their small text files are read, even from the cloud."""
        self._spares_cloud = spares_cloud
        self._folders: dict[str, dict[str, bool]] = {}
        self._files: dict[str, dict[str, str]] = {}
        self._libraries: dict[str, tuple[str, ...]] = {}
        self._binaries: dict[str, Binary] = {}
        self._registered: list[tuple[str, str]] | None = None
        self._is_file = cache(host.is_file)
        self.real_path = cache(host.real_path)

    @property
    def windows_folder(self) -> str:
        return self.environ.get("SYSTEMROOT") or self.environ.get("WINDIR") or "C:\\Windows"

    @property
    def system_drive(self) -> str:
        return self.windows_folder[:2] + "\\"

    def join(self, *parts: str) -> str:
        return self.path.normpath(self.path.join(*parts))

    def key(self, path: str) -> str:
        """A form of the path that is equal for any two spellings of it."""
        return self.path.normcase(self.path.normpath(path))

    def unique(self, paths: Iterable[str]) -> list[str]:
        """The paths without repeats, each in its first spelling."""
        found: dict[str, str] = {}
        for path in paths:
            found.setdefault(self.key(path), path)
        return list(found.values())

    def is_inside(self, path: str, folder: str) -> bool:
        separator = self.path.sep
        return (self.key(path) + separator).startswith(self.key(folder).rstrip(separator) + separator)

    def is_remote(self, path: str) -> bool:
        """Whether a path is on a network share. The scan keeps off those: one absent server would stall it."""
        return self.windows and path[:2] in ("\\\\", "//") and path[2:3] not in ("?", ".")

    def entries(self, folder: str) -> dict[str, bool]:
        """The names in a folder, each with whether it is a folder."""
        if folder not in self._folders:
            self._folders[folder] = {} if self.is_remote(folder) else self.host.list_folder(folder)
        return self._folders[folder]

    def find(self, folder: str, name: str) -> str | None:
        """The path of a file in a folder; Windows ignores letter case."""
        if folder not in self._files:
            self._files[folder] = {
                self.fold(each): each for each, is_folder in self.entries(folder).items() if not is_folder
            }
        found = self._files[folder].get(self.fold(name))
        path = self.path.join(folder, found) if found else None
        return path if path and self._is_file(path) else None

    def fold(self, name: str) -> str:
        """A file's name in the form in which this system compares it."""
        return name.lower() if self.windows else name

    def folders(self, root: str, *patterns: str) -> Iterator[str]:
        """The folders below root whose names match the patterns, one pattern a level, in any letter case."""
        if not patterns:
            yield root
            return
        matches = _matcher(patterns[0])
        for name in sorted(name for name, is_folder in self.entries(root).items() if is_folder and matches(name)):
            yield from self.folders(self.path.join(root, name), *patterns[1:])

    def library_files(self, folder: str) -> tuple[str, ...]:
        """The CUDA and cuDNN files in a folder that some TensorFlow asks for."""
        if folder not in self._libraries:
            start = "cu" if self.windows else "libcu"
            names = (name for name in self.entries(folder) if name[: len(start)].lower() == start)
            self._libraries[folder] = tuple(sorted(name for name in names if role_of(name) and self.find(folder, name)))
        return self._libraries[folder]

    def registered_libraries(self, timeout: float) -> list[tuple[str, str]]:
        """The name and the path of each library in ldconfig's cache, in its order."""
        if self._registered is None:
            self._registered = list(self._ask_ldconfig(timeout))
        return self._registered

    def _ask_ldconfig(self, timeout: float) -> Iterator[tuple[str, str]]:
        if self.windows:
            return
        ldconfig = self.find("/sbin", "ldconfig") or self.find("/usr/sbin", "ldconfig")
        if ldconfig is None:
            return
        for line in self.host.output_of([ldconfig, "-p"], {"LC_ALL": "C"}, timeout):
            description, _arrow, path = line.strip().partition(" => ")
            if path:
                yield description.partition(" ")[0], path

    def user_folders(self, *names: UserFolder) -> list[str]:
        """These standard folders where they are now, and under their English names, where files may have stayed."""
        usual = (self.join(self.home, name) for name in names)
        return self.unique([*map(self.host.user_folder, names), *usual])

    def is_in_cloud(self, path: str) -> bool:
        """Whether reading the file would download it, and is therefore to be avoided."""
        return self._spares_cloud and self.host.is_in_cloud(path)

    def leaves_in_cloud(self, path: str) -> bool:
        """Whether a small file is to stay unread because it is in the cloud. If so, that is noted."""
        if not self.is_in_cloud(path) or any(self.is_inside(path, folder) for folder in self.wanted_folders):
            return False
        self.left_in_cloud.append(path)
        return True

    def text(self, *parts: str, limit: int = 1 << 20) -> str:
        path = self.join(*parts)
        return "" if self.leaves_in_cloud(path) else self.host.read_text(path, limit)

    def binary(self, path: str) -> Binary:
        if path not in self._binaries:
            self._binaries[path] = Binary() if self.is_in_cloud(path) else self.host.read_binary(path)
        return self._binaries[path]

    def split(self, value: str) -> list[str]:
        """The entries of PATH or LD_LIBRARY_PATH, as written."""
        return [entry for entry in value.split(self.path.pathsep) if entry]

    def tidy_path(self, environ: dict[str, str], variable: str = "PATH") -> list[str]:
        """The folders that a variable's entries were meant to name."""
        here = self.host.working_folder()
        entries = (entry.strip().strip('"') for entry in self.split(environ.get(variable, "")))
        return self.unique(self.join(here, entry) for entry in entries if entry)


@cache
def _matcher(pattern: str) -> Callable[[str], object]:
    return re.compile(translate(pattern), re.IGNORECASE).match
