"""A throwaway Windows 10 under Wine, with a display of its own. Closing it ends every process in it."""

import contextlib
import getpass
import inspect
import os
import platform
import selectors
import shutil
import struct
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path, PureWindowsPath

from scripts.cache import cached, conda_python, run, uv
from winlab.display import virtual_display

HERE = Path(__file__).parent
PACKAGES = "wine wine64 fonts-wine xvfb gcc-mingw-w64-x86-64-win32 nsis fonts-noto-cjk"
TEST_PACKAGES = "gcc-mingw-w64-i686-win32 locales xdotool"
CONNECTIONS_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings\Connections"
_SHIMS = ("icuuc", "uisettings", "mscms", "bcryptprimitives")
_DRIVER_FILES = ("nvml.dll", "nvcuda.dll")
_FONT = "Noto Sans CJK SC"


def windows_path(path: Path) -> str:
    """Give a Linux path as every Wine names it."""
    return "Z:" + str(path.absolute()).replace("/", "\\")


def in_locale(name: str) -> dict[str, str]:
    """Make the variables that give a program the language and code page of a locale, such as ja_JP."""

    def build(folder: Path) -> None:
        folder.mkdir()
        run("localedef", "-i", name, "-f", "UTF-8", folder / f"{name}.UTF-8")

    return {"LOCPATH": str(cached("locale", (name, platform.libc_ver()), build)), "LC_ALL": f"{name}.UTF-8"}


def proxy_settings(servers: str = "", bypass: str = "", script: str = "") -> str:
    """Give the bytes, in hex, in which Windows stores its proxy settings. Automatic detection is off."""
    version = 0x46
    flags = 0x1  # a direct connection is allowed
    if servers:
        flags |= 0x2
    if script:
        flags |= 0x4
    texts = (struct.pack("<I", len(text)) + text.encode("ascii") for text in (servers, bypass, script))
    return b"".join([struct.pack("<III", version, 0, flags), *texts, bytes(32)]).hex()


def compile_dll(source: Path, target: Path, *options: object) -> None:
    run("x86_64-w64-mingw32-gcc", "-shared", "-O1", "-s", "-o", target, source, *options)


def install_wheels(site_packages: Path, python: str, *arguments: object) -> None:
    """Install Windows wheels from Linux, which is many times quicker than pip under Wine."""
    target = ("--python-platform", "windows", "--python-version", python, "--target", site_packages)
    uv("pip", "install", "-q", *target, *arguments)


def windows_python(name: str, version: str, *requirements: object, recipe: object = None) -> Path:
    """Give the folder of a Windows Python that has these packages."""

    def build(folder: Path) -> None:
        conda_python(folder, version, "win-64")
        if requirements:
            install_wheels(folder / "Lib/site-packages", version, *requirements)

    return cached(name, (version, recipe or requirements), build)


class Wine:
    """One running Windows: its files, and a way to run its programs. A Path in a command becomes a Windows path."""

    def __init__(self, prefix: Path, display: str) -> None:
        self.drive = prefix / "drive_c"
        self.home = self.drive / "users" / getpass.getuser()
        self.system32 = self.drive / "windows/system32"
        unwanted = ("PYTHON", "VIRTUAL_ENV", "CONDA", "QT_", "LD_LIBRARY_PATH", "CUDA")
        self.environ = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)} | {
            "WINEPREFIX": str(prefix),
            "WINEARCH": "win64",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",  # the debugger would hang a crash
            "LC_ALL": "C.UTF-8",
            "DISPLAY": display,
        }

    def path(self, path: Path) -> str:
        """Give a path as programs in this Windows name it."""
        if path.is_relative_to(self.drive):
            return str(PureWindowsPath("C:/", path.relative_to(self.drive)))
        return windows_path(path)

    def start(
        self, *command: object, cwd: Path | None = None, variables: Mapping[str, str] | None = None
    ) -> "subprocess.Popen[bytes]":
        """Start a program, always with pipes: Windows' Python cannot start with a regular file as its output."""
        words = [self.path(word) if isinstance(word, Path) else str(word) for word in command]
        return subprocess.Popen(
            ["wine", *words],
            env=self.environ | dict(variables or {}),
            cwd=cwd or self.drive,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def run(
        self,
        *command: object,
        cwd: Path | None = None,
        variables: Mapping[str, str] | None = None,
        timeout: float = 1800,  # the longest command is the whole quick tier
    ) -> "subprocess.CompletedProcess[bytes]":
        """Run a program to its end."""
        with self.start(*command, cwd=cwd, variables=variables) as process:
            try:
                out, err = _output(process, timeout)
            finally:
                process.kill()
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def check(self, *command: object, cwd: Path | None = None, variables: Mapping[str, str] | None = None) -> str:
        """Run a program and give all its output. Raises RuntimeError where it fails."""
        done = self.run(*command, cwd=cwd, variables=variables)
        output = (done.stdout + done.stderr).decode(errors="replace")
        if done.returncode:
            raise RuntimeError(f"{done.args} ended with status {done.returncode}:\n{output[-6000:]}")
        return output

    def set_registry(self, key: str, name: str, value: str, kind: str = "REG_SZ") -> None:
        """Write a value. An empty name means the key's default value."""
        which = ("/v", name) if name else ("/ve",)
        self.check("reg", "add", key, *which, "/t", kind, "/d", value, "/f")

    def install_driver(self) -> None:
        """Put the driver doubles where NVIDIA's installer puts the real files. double.h lists their settings."""
        sources = [path.read_bytes() for path in sorted((HERE / "doubles").iterdir())]
        built = cached("doubles", sources, lambda folder: run("sh", HERE / "doubles/build.sh", "windows", folder))
        for name in _DRIVER_FILES:
            shutil.copyfile(built / name, self.system32 / name)

    def remove_vc_runtime(self) -> None:
        """Wine brings its own copy, which a new Windows lacks."""
        for pattern in ("msvcp140*.dll", "vcruntime140*.dll", "concrt140.dll"):
            for library in self.system32.glob(pattern):
                library.unlink()

    def remove_driver(self) -> None:
        for name in _DRIVER_FILES:
            (self.system32 / name).unlink(missing_ok=True)

    def _quietly(self, *command: str) -> None:
        """Run one of Wine's own commands, with no pipes: the services that it starts would hold them open."""
        quiet = subprocess.DEVNULL
        subprocess.run(command, env=self.environ, stdin=quiet, stdout=quiet, stderr=quiet, check=True, timeout=600)

    def _become_windows_10(self) -> None:
        self._quietly("wine", "winecfg", "-v", "win10")
        for link in [path for path in self.drive.glob("users/*/**/*") if path.is_symlink()]:
            link.unlink()  # Wine links Desktop and Documents to the real ones
            link.mkdir()
        for name in _SHIMS:  # parts of Windows 10 that Wine 8 lacks
            (self.system32 / f"{name}.dll").unlink(missing_ok=True)
            compile_dll(HERE / "shims" / f"{name}.c", self.system32 / f"{name}.dll", "-ladvapi32")
        settings = r"HKLM\Software\Microsoft\WindowsRuntime\ActivatableClassId\Windows.UI.ViewManagement.UISettings"
        self.set_registry(settings, "DllPath", r"C:\windows\system32\uisettings.dll")
        self.set_registry(r"HKCU\Software\Wine\DllOverrides", "mscms", "native")
        # TensorFlow calls C runtime functions that Wine's copy lacks; conda's Python brings Microsoft's.
        self.set_registry(r"HKCU\Software\Wine\AppDefaults\python.exe\DllOverrides", "ucrtbase", "native,builtin")
        for font in ("MS Shell Dlg", "MS Shell Dlg 2", "Segoe UI"):
            self.set_registry(r"HKLM\Software\Microsoft\Windows NT\CurrentVersion\FontSubstitutes", font, _FONT)


def _output(process: "subprocess.Popen[bytes]", timeout: float) -> tuple[bytes, bytes]:
    """Read a process's output until it ends. Its pipes may stay open, held by a service that Wine has started."""
    assert process.stdin
    process.stdin.close()
    deadline = time.monotonic() + timeout
    out = bytearray()
    err = bytearray()
    with selectors.DefaultSelector() as pipes:
        for pipe, received in ((process.stdout, out), (process.stderr, err)):
            assert pipe
            pipes.register(pipe, selectors.EVENT_READ, received)
        while time.monotonic() < deadline:
            has_ended = process.poll() is not None
            ready = pipes.select(0 if has_ended else 0.05)
            if has_ended and not ready:
                return bytes(out), bytes(err)
            for key, _events in ready:
                data = os.read(key.fd, 1 << 16)
                key.data.extend(data)
                if not data:
                    pipes.unregister(key.fileobj)
    raise RuntimeError(f"{process.args!r} did not end in time:\n{(out + err).decode(errors='replace')[-6000:]}")


@contextlib.contextmanager
def fresh_windows() -> Iterator[Wine]:
    """Start a new Windows, and end and delete it afterwards."""
    missing = [name for name in ("wine", "Xvfb", "x86_64-w64-mingw32-gcc") if not shutil.which(name)]
    if missing:
        raise RuntimeError(f"{', '.join(missing)} not found. On Debian or Ubuntu: sudo apt install {PACKAGES}")
    with tempfile.TemporaryDirectory(prefix="wine-") as prefix:
        run("cp", "-a", "--reflink=auto", f"{_installed_windows()}/.", prefix)
        with _running(Path(prefix)) as wine:
            yield wine


def _installed_windows() -> Path:
    """Give the Wine prefix that every new Windows copies, which is many times quicker than making one."""

    def build(prefix: Path) -> None:
        prefix.mkdir()
        with _running(prefix) as wine:
            wine._become_windows_10()

    shims = [(HERE / "shims" / f"{name}.c").read_bytes() for name in _SHIMS]
    return cached("prefix", (run("wine", "--version"), shims, inspect.getsource(Wine._become_windows_10)), build)


@contextlib.contextmanager
def _running(prefix: Path) -> Iterator[Wine]:
    with virtual_display() as display:
        wine = Wine(prefix, display)
        try:
            wine._quietly("wineserver", "-p")
            wine._quietly("wine", "wineboot")
            # Otherwise the wizard would ask the network for a proxy script, as it does on a new Windows.
            wine.set_registry(CONNECTIONS_KEY, "DefaultConnectionSettings", proxy_settings(), "REG_BINARY")
            yield wine
        finally:
            for order in ("-k", "-w"):  # in a session of their own, so that a second Ctrl+C leaves nothing running
                subprocess.run(["wineserver", order], env=wine.environ, check=False, start_new_session=True)
