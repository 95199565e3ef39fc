"""The two PCs on which recipes are proven. Each has the null GPU, no CUDA of its own, and nothing left afterwards."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from installer.package import assemble
from scripts.cache import run
from scripts.checkout import ROOT
from winlab import nullgpu
from winlab.wine import Wine, fresh_windows
from wizard.host.base import STATE_FOLDER_NAME

_TIME_LIMIT = 3600  # seconds for one command; the longest is a whole journey under Wine on a busy machine
_SYSTEM_CUDA = re.compile(r"=> (/.*/lib(?:cudnn|cudart|cublas|cufft|curand|cusolver|cusparse|nvrtc|nvJitLink)[^/]*)$")
_HIDE_THEN_RUN = """
while [ "$1" != -- ]; do
    if [ -d "$1" ]; then mount -t tmpfs none "$1"; elif [ -e "$1" ]; then mount --bind /dev/null "$1"; fi || exit
    shift
done
shift
exec "$@"
"""


@dataclass(frozen=True)
class Output:
    """What a command that has ended gave."""

    status: int
    out: str
    err: str


class Pc(ABC):
    """A PC with a place for one environment. `variables` are set for every command."""

    home: Path
    prefix: Path
    """Where the wizard puts an environment if it is not told."""
    python: Path
    site_packages: Path
    state_folder: Path
    variables: dict[str, str]
    wizard_command: tuple[object, ...]
    """The wizard as a user of this system has it."""

    @abstractmethod
    def start(self, *command: object) -> "subprocess.Popen[bytes]":
        """Start a program, with pipes for its output."""

    @abstractmethod
    def run(self, *command: object, variables: Mapping[str, str] | None = None) -> Output:
        """Run a program to its end, with some more environment variables."""

    def wizard(self, *arguments: object) -> Output:
        return self.run(*self.wizard_command, *arguments)

    @abstractmethod
    def holds(self, path: str) -> bool:
        """Whether a path, as this system writes it, is inside the environment."""


class LinuxPc(Pc):
    """This machine, with a home folder of its own and any CUDA toolkit out of sight."""

    def __init__(self, home: Path, python_version: str) -> None:
        self.prefix = home / "tf-gpu"
        self.python = self.prefix / "bin/python"
        self.site_packages = self.prefix / f"lib/python{python_version}/site-packages"
        self.state_folder = home / ".local/state" / STATE_FOLDER_NAME
        self.variables = nullgpu.on_linux()
        self.home = home
        self.wizard_command = (sys.executable, "-m", "wizard")

    def start(self, *command: object, variables: Mapping[str, str] | None = None) -> "subprocess.Popen[bytes]":
        unwanted = ("CUDA", "XLA_", "TF_", "XDG_", "VIRTUAL_ENV", "CONDA")
        environ = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
        environ |= {"HOME": str(self.home), **self.variables, **(variables or {})}
        words = [*_hiding_system_cuda(), *map(str, command)]
        return subprocess.Popen(words, env=environ, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def run(self, *command: object, variables: Mapping[str, str] | None = None) -> Output:
        with self.start(*command, variables=variables) as process:
            try:
                out, err = process.communicate(timeout=_TIME_LIMIT)
            finally:
                process.kill()
        return Output(process.returncode, out.decode(errors="replace"), err.decode(errors="replace"))

    def holds(self, path: str) -> bool:
        return Path(path).is_relative_to(self.prefix)


class WindowsPc(Pc):
    """A new Windows under Wine, with the frozen program."""

    def __init__(self, wine: Wine) -> None:
        self.home = wine.home
        self.prefix = wine.home / "AppData/Local/tf-gpu"
        self.python = self.prefix / "python.exe"
        self.site_packages = self.prefix / "Lib/site-packages"
        self.state_folder = wine.home / "AppData/Local" / STATE_FOLDER_NAME
        self.variables = nullgpu.on_windows(wine)
        self._wine = wine
        self.program = assemble(wine.drive / "wizard") / "tf-gpu-wizard.exe"
        self.wizard_command = (self.program,)

    def start(self, *command: object) -> "subprocess.Popen[bytes]":
        return self._wine.start(*command, variables=self.variables)

    def run(self, *command: object, variables: Mapping[str, str] | None = None) -> Output:
        done = self._wine.run(*command, variables={**self.variables, **(variables or {})}, timeout=_TIME_LIMIT)
        return Output(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))

    def holds(self, path: str) -> bool:
        return path.lower().startswith(self._wine.path(self.prefix).lower())


@contextlib.contextmanager
def new_pc(system: str, python_version: str) -> Iterator[Pc]:
    if system == "windows":
        # Wine starts its desktop when a program first needs it. Started by a source's build, the desktop would
        # keep that build's pipe open, and uv would wait for ever.
        with fresh_windows() as wine, wine.start("notepad") as notepad:
            try:
                yield WindowsPc(wine)
            finally:
                notepad.kill()
    else:
        with tempfile.TemporaryDirectory(prefix="recipe-") as home:
            yield LinuxPc(Path(home), python_version)


def _hiding_system_cuda() -> list[str]:
    """Give the words to put before a command so that it alone sees none of this machine's CUDA.

    A toolkit would supply what a recipe lacks, and so hide the fault.
    """
    toolkits = {path.resolve() for parent in ("/usr/local", "/opt") for path in Path(parent).glob("cuda*")}
    matches = map(_SYSTEM_CUDA.search, run("/sbin/ldconfig", "-p").splitlines())
    libraries = {Path(match[1]).resolve() for match in matches if match}
    if not toolkits and not libraries:
        return []
    as_user = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
    return [
        "unshare",
        "--mount",
        *as_user,
        "sh",
        "-c",
        _HIDE_THEN_RUN,
        "hide",
        *map(str, [*toolkits, *libraries]),
        "--",
    ]
