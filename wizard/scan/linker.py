"""How Windows and Linux find a library that is asked for by name. docs/loading.md gives the evidence."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from posixpath import normpath
from typing import Literal

from wizard.catalog.libraries import role_of
from wizard.host.fresh_environ import expand
from wizard.scan.disk import Disk
from wizard.scan.library_versions import library_version
from wizard.snapshot import Environment, Load, Role

# Any other import is the system's own. Judging those would take the whole of the system's loader.
_JUDGED_IMPORT = re.compile(r"(lib)?(cublas|cudart|cudnn|cufft|curand|cusolver|cusparse|nvjitlink|zlibwapi)", re.I)
_OPENED_AT_RUN_TIME = ("libcupti", "libnvrtc")
LINUX_DEFAULT_FOLDERS = (
    "/lib/x86_64-linux-gnu",
    "/usr/lib/x86_64-linux-gnu",
    "/lib64",
    "/usr/lib64",
    "/lib",
    "/usr/lib",
)


class Loader(ABC):
    """One process's loader: a library that it has loaded is found again by name."""

    def __init__(self, disk: Disk) -> None:
        self.disk = disk
        self._loaded: dict[str, Load] = {}

    @abstractmethod
    def folders(self, asked_by: str | None = None) -> Sequence[str]:
        """Where it looks, in order, when TensorFlow or the given library asks."""

    def doubt(self, name: str, found_in: str | None, skipped: str | None) -> str | None:
        """What the real system might treat otherwise. `skipped` is a 32-bit namesake that was passed over."""
        return None

    def load(self, name: str, role: Role, asked_by: str | None = None) -> Load:
        """What happens when TensorFlow, or the library at the path `asked_by`, asks for this name."""
        key = self.disk.fold(name)
        if key in self._loaded:
            return replace(self._loaded[key], name=name, role=role)
        self._loaded[key] = Load(name, role, "ok")  # lets a cycle of imports end
        result = self._search(name, role, asked_by)
        if result.state == "ok":
            self._loaded[key] = result
        else:
            del self._loaded[key]
        return result

    def _search(self, name: str, role: Role, asked_by: str | None) -> Load:
        skipped = None
        for folder in self.folders(asked_by):
            path = self.disk.find(folder, name)
            if path is None:
                continue
            if self.disk.is_in_cloud(path):  # Windows would download it, but its headers cannot be judged
                return Load(name, role, "ok", path, library_version(self.disk, path), doubt=path)
            binary = self.disk.binary(path)
            if binary.bits is None:
                return Load(name, role, "damaged", path)  # the search stops here, hiding any good copy
            if binary.bits == 32:
                skipped = skipped or path
                continue
            if role == "vc-runtime":
                version = binary.file_version.split(" ")[0] or None
            else:
                version = library_version(self.disk, path)
            for imported in filter(_JUDGED_IMPORT.match, binary.imports):
                dependency = self.load(imported, role_of(imported) or "dependency", path)
                if dependency.state != "ok":
                    lacking = dependency.dependency or imported
                    return Load(name, role, "dependency", path, version, lacking, doubt=dependency.doubt)
            return Load(name, role, "ok", path, version, doubt=self.doubt(name, folder, skipped))
        return Load(name, role, "32-bit" if skipped else "missing", skipped, doubt=self.doubt(name, None, skipped))


class WindowsLoader(Loader):
    """The search of LoadLibraryExW when it is given a bare name, as TensorFlow does."""

    def __init__(self, disk: Disk, environment: Environment | None, environ: dict[str, str]) -> None:
        super().__init__(disk)
        # A virtual environment's python.exe only starts the base one, whose folder is the one searched.
        program = [disk.path.dirname(environment.base_python)] if environment and environment.base_python else []
        self._folders = [*program, disk.join(disk.windows_folder, "System32")]
        self._odd_entries: dict[str, str] = {}
        """The entries of PATH that are not searched as they are written, each with the folder that was meant."""
        self._after_quote: dict[str, str] = {}
        """The folders that follow an entry with an unclosed quote, each with that entry."""
        if environment and environment.from_store:
            return
        here = disk.host.working_folder()
        self._folders += [disk.join(disk.windows_folder, "System"), disk.windows_folder, here]
        self._add_path(environ, here)

    def _add_path(self, environ: dict[str, str], here: str) -> None:
        unclosed = None
        for entry in self.disk.split(environ.get("PATH", "")):
            meant = expand(entry.strip().strip('"').strip(), environ)
            if meant != entry or self.disk.is_remote(entry):
                self._odd_entries[entry] = meant
                if entry.count('"') % 2 == 1:
                    unclosed = entry
                continue
            folder = self.disk.join(here, entry)
            if unclosed and folder not in self._folders:
                self._after_quote[folder] = unclosed
            self._folders.append(folder)

    def folders(self, asked_by: str | None = None) -> Sequence[str]:
        return self._folders

    def doubt(self, name: str, found_in: str | None, skipped: str | None) -> str | None:
        if skipped:
            return skipped
        if found_in:
            return self._after_quote.get(found_in)
        for entry, meant in self._odd_entries.items():
            if (self.disk.is_remote(meant) and "cud" in meant.lower()) or self.disk.find(meant, name):
                return entry
        return None


class LinuxLoader(Loader):
    """The search of dlopen when libtensorflow_framework calls it, as ld.so(8) describes it."""

    def __init__(
        self, disk: Disk, environment: Environment | None, environ: dict[str, str], cache_folders: Sequence[str]
    ) -> None:
        super().__init__(disk)
        self._program = environment.base_python if environment else None
        self._tensorflow = _framework(disk, environment)
        self._variable = disk.tidy_path(environ, "LD_LIBRARY_PATH")
        self._system = [*cache_folders, *LINUX_DEFAULT_FOLDERS]
        self._orders: dict[str | None, list[str]] = {}

    def folders(self, asked_by: str | None = None) -> Sequence[str]:
        if asked_by not in self._orders:
            runpath = self._own_folders(asked_by or self._tensorflow, "runpath")
            chain = () if runpath else (asked_by, self._tensorflow, self._program)
            rpath = [folder for caller in chain for folder in self._own_folders(caller, "rpath")]
            self._orders[asked_by] = [*rpath, *self._variable, *runpath, *self._system]
        return self._orders[asked_by]

    def folders_before_system(self) -> list[str]:
        """The folders that exist and are searched before ldconfig's and the default ones."""
        earlier = self.disk.unique(self.folders()[: -len(self._system)])
        return [folder for folder in earlier if self.disk.entries(folder)]

    def _own_folders(self, path: str | None, kind: Literal["rpath", "runpath"]) -> list[str]:
        """The search path that is written into a binary, with $ORIGIN filled in."""
        if path is None:
            return []
        binary = self.disk.binary(path)
        entries = dict.fromkeys(binary.rpath if kind == "rpath" else binary.runpath)
        origin = self.disk.path.dirname(path)
        return [normpath(entry.replace("${ORIGIN}", origin).replace("$ORIGIN", origin)) for entry in entries]


def probe_linker_cache(disk: Disk, timeout: float) -> tuple[str, ...]:
    """The folders whose NVIDIA libraries ldconfig has registered, in its order."""
    folders = (
        disk.path.dirname(path)
        for name, path in disk.registered_libraries(timeout)
        if _JUDGED_IMPORT.match(name) or name.startswith(_OPENED_AT_RUN_TIME)
    )
    return tuple(disk.unique(folders))


def _framework(disk: Disk, environment: Environment | None) -> str | None:
    """The path of libtensorflow_framework, which is the binary that opens NVIDIA's libraries."""
    folder = environment.tensorflow.folder if environment and environment.tensorflow else None
    if folder is None:
        return None
    names = sorted(name for name in disk.entries(folder) if name.startswith("libtensorflow_framework.so"))
    return disk.join(folder, names[0]) if names else None
