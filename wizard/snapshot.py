"""Everything the scan found, as frozen data that round-trips through JSON.

This is a stored format: a field may be added, with a default, but never renamed or removed.
None always means "not known", never "fine".
"""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from wizard.condition import Condition
from wizard.errors import InputError
from wizard.i18n import _
from wizard.installed_files import Hook, Marker
from wizard.json_decoding import from_json

FORMAT = 1
# The reasons of a ProbeFailure that are put into words only when shown.
TIMED_OUT = "timeout"
TOO_MANY = "too-many"
IN_CLOUD = "in-cloud"

OsName = Literal["windows", "linux", "wsl"]
Probe = Literal["system", "cards", "driver", "libraries", "environments", "loads", "wsl", "project"]
DriverState = Literal["ok", "missing", "not-loaded", "mismatch", "no-device", "failed", "unknown"]
EnvironmentKind = Literal["system", "store", "conda", "venv", "pyenv", "uv", "private"]
LibraryKind = Literal["cuda", "cudnn"]
LibrarySource = Literal["toolkit", "folder", "conda", "pip", "dpkg", "system"]
Role = Literal[
    "cudart", "cublas", "cublasLt", "cufft", "curand", "cusolver", "cusparse", "cudnn",
    "cudnn-part", "nvrtc", "cupti", "vc-runtime", "dependency",
]  # fmt: skip
"""What a library is to TensorFlow. A "dependency" is any other file that one of NVIDIA's imports."""
LoadState = Literal["ok", "missing", "damaged", "32-bit", "dependency"]


@dataclass(frozen=True)
class System:
    """The operating system, processor and disk."""

    name: str = ""
    build: int | None = None
    machine: str = ""
    cpu: str = ""
    avx: bool | None = None
    glibc: str | None = None
    vc_runtime: str | None = None
    vc_runtime_missing: tuple[str, ...] = ()
    long_paths: bool | None = None
    free_disk: int | None = None
    home: str = ""
    home_is_ascii: bool = True
    system_drive: str = ""
    variables: dict[str, str] = field(default_factory=dict)
    """Only those that change what TensorFlow does."""
    local_data: str = ""
    """%LOCALAPPDATA%."""
    user_only_path: tuple[str, ...] = ()
    """The folders with NVIDIA's libraries that are on the user's PATH and not on the system's."""
    documents: str = ""
    """The user's Documents folder. It may be in OneDrive, on a network share, or not exist.

    Inside WSL it is Windows' folder, or empty where the distribution cannot see that.
    """
    smart_app_control: bool | None = None
    """Whether Windows 11's Smart App Control is on. While it is only evaluating, it blocks nothing."""
    wsl_1: str | None = None
    """The distribution's name, where this is WSL version 1."""


@dataclass(frozen=True)
class GpuProcess:
    """A program that holds some of a card's memory."""

    pid: int
    name: str = ""
    memory: int | None = None


@dataclass(frozen=True)
class Card:
    """An NVIDIA graphics card, with or without a driver. Memory is in bytes."""

    name: str
    capability: str | None = None
    device_id: str | None = None
    bus_id: str | None = None
    memory_total: int | None = None
    memory_free: int | None = None
    processes: tuple[GpuProcess, ...] = ()
    problem: int | None = None
    """Device Manager's problem code."""
    virtual_memory: bool | None = None
    """Whether the driver offers CUDA's virtual memory management, as some virtual GPUs do not."""
    uuid: str | None = None
    """Such as GPU-8a1b…, which names the card in CUDA_VISIBLE_DEVICES whatever the cards' order."""
    multiprocessors: int | None = None
    clock_khz: int | None = None
    present: bool = True
    """False for a card that Windows only remembers: it is switched off, as in a laptop's Eco mode, or was removed."""


@dataclass(frozen=True)
class HiddenDriver:
    """A libcuda.so.1 that works, behind one that does not."""

    path: str
    hidden_by: str
    """The copy that programs load instead."""
    better_variable: str | None = None
    """The LD_LIBRARY_PATH that uncovers it. None where that variable is not to blame, or must keep the folder."""


@dataclass(frozen=True)
class Driver:
    """NVIDIA's driver, as its two libraries, NVML and CUDA, answer for it."""

    state: DriverState = "unknown"
    version: str | None = None
    newest_cuda: str | None = None
    """The most that the driver supports, which nvidia-smi calls "CUDA Version". Not an installed toolkit."""
    nvml_works: bool | None = None
    detail: str = ""
    linux_driver: str | None = None
    """Inside WSL, a file of a Linux driver, which has no business there."""
    hidden: HiddenDriver | None = None
    """Where this is set, the other fields describe the driver behind the copy that hides it."""


@dataclass(frozen=True)
class Library:
    """One folder's copy of CUDA or cuDNN."""

    kind: LibraryKind
    folder: str
    source: LibrarySource
    files: tuple[str, ...]
    version: str | None = None
    packages: tuple[str, ...] = ()
    """The dpkg packages that own it."""
    owner: str | None = None
    """The prefix of the Python environment that it belongs to."""


@dataclass(frozen=True)
class Load:
    """What the operating system would do when asked for one library by name."""

    name: str
    role: Role
    state: LoadState
    path: str | None = None
    version: str | None = None
    dependency: str | None = None
    """The import that fails, where the state is "dependency"."""
    needed: bool = True
    """Whether the installed TensorFlow cannot use the card without it."""
    needs_activation: bool = False
    in_open_terminal: bool | None = None
    """Whether it loads with the PATH that the wizard was started with, where a new terminal's PATH differs."""
    doubt: str | None = None
    """The PATH entry, file or script that keeps this prediction from being sure."""


@dataclass(frozen=True)
class TensorFlow:
    """An installed TensorFlow, as its package record and build files describe it."""

    package: str
    version: str
    folder: str | None = None
    """None where the package is recorded as installed but its files are gone."""
    gpu_build: bool | None = None
    cuda: str | None = None
    cudnn: str | None = None
    requires: dict[str, str] = field(default_factory=dict)
    from_conda: bool = False
    installer: str | None = None
    """The tool that recorded itself as having installed it: pip, uv, conda."""
    lacks: dict[str, str] = field(default_factory=dict)
    """The packages that it cannot do without and that are not there, each with the versions that it allows."""


@dataclass(frozen=True)
class Environment:
    """One Python interpreter, with the packages that it would import and the libraries that it would load."""

    python: str
    prefix: str
    kind: EnvironmentKind
    version: str | None = None
    bits: int | None = None
    base_python: str | None = None
    """The interpreter that really runs; None where a virtual environment has lost it."""
    from_store: bool = False
    site_packages: tuple[str, ...] = ()
    site_packages_length: int = 0
    path_is_ascii: bool = True
    packages: dict[str, str] = field(default_factory=dict)
    tensorflow: TensorFlow | None = None
    modified: float = 0.0
    loads: tuple[Load, ...] | None = None
    libdevice: bool | None = None
    """Whether XLA would find CUDA's compiler files."""
    visible_devices: str | None = None
    """CUDA_VISIBLE_DEVICES once the environment is activated."""
    all_packages: dict[str, str] = field(default_factory=dict)
    """For the support report. `packages` holds only those that the rules judge."""
    conda_packages: dict[str, str] = field(default_factory=dict)
    hook: Hook | None = None
    pip_settings: bool = False
    """Whether the environment has a pip.ini or pip.conf of its own."""
    marker: Marker | None = None
    """What a private environment was made from."""
    xla_flags: str = ""
    """XLA_FLAGS once the environment is activated."""
    cudnn_wheels: tuple[str, ...] = ()
    """NVIDIA's cuDNN packages in the order of installing. They share one folder, so the last one's files are there."""
    condition: Condition = field(default_factory=Condition)
    refuses_pip: bool = False
    """Whether it is marked as externally managed, so that pip will not install into it."""


@dataclass(frozen=True)
class ProjectLimit:
    """A line of a project that allows only some TensorFlow releases."""

    text: str
    file: str
    line: int
    releases: tuple[str, ...]
    is_used: bool
    """Whether it is code or a saved model, and not only a pin."""
    is_model: bool = False


@dataclass(frozen=True)
class ProjectPin:
    """The versions of one package that a project's file asks for."""

    name: str
    specifier: str
    file: str


@dataclass(frozen=True)
class CythonSource:
    """A project's .pyx file, and the setup.py that compiles it."""

    file: str
    build_script: str


@dataclass(frozen=True)
class Project:
    """The project in whose folder the scan was started."""

    folder: str
    """For a program that was run and lies in no project, that file."""
    versions: tuple[str, ...] = ()
    """The newest allowed patch of each TensorFlow release that it can use. Empty where it does not say."""
    limits: tuple[ProjectLimit, ...] = ()
    pins: tuple[ProjectPin, ...] = ()
    tool: str = ""
    """The tool whose lock file it has: uv-project, poetry, pipenv or pdm."""
    newest_then: str = ""
    """The newest TensorFlow release when its code was last changed. Empty where that is unknown."""
    lacking: tuple[str, ...] = ()
    """The well-known packages that its code imports, and that the chosen Python does not have."""
    python_2: str = ""
    """A script at its top that was written for Python 2."""
    cython_sources: tuple[CythonSource, ...] = ()
    uses: tuple[ProjectLimit, ...] = ()
    """What its code and models need, where a narrower pin keeps that out of `limits`."""
    lfs_pointer: str = ""
    """A file that only points to a large one, which Git LFS has not downloaded."""
    code_needs: tuple[ProjectPin, ...] = ()
    """The versions of other packages that its code shows it to need, though no list names them."""
    is_stranger: bool = False
    """Whether the chosen environment was made for another project."""
    needs_windows: bool = False
    """Whether a part of it, such as a webcam, would not work in WSL2."""
    package: str = ""
    """The name under which its pyproject.toml or Pipfile lists TensorFlow, such as tensorflow-cpu."""
    imports_keras: bool = False
    """Whether its code imports the package keras itself, which tf-keras cannot stand in for."""
    is_workspace_member: bool = False
    """Whether the chosen environment and its lock file are those of a uv workspace around it."""


@dataclass(frozen=True)
class EditorSetting:
    """A Jupyter kernel, or an editor's settings file, that starts Python for the user."""

    file: str
    kernel: str = ""
    """The kernel's name; empty for an editor."""
    python: str | None = None
    """The interpreter that it names, where that is not the chosen one. The next two describe it."""
    exists: bool = True
    tensorflow: str | None = None
    visible_devices: str | None = None


@dataclass(frozen=True)
class Distribution:
    """A Linux that is installed in WSL."""

    name: str
    version: int = 2
    is_default: bool = False
    has_user: bool = True
    flavor: str | None = None
    """ID in its os-release, such as ubuntu."""
    os_version: str | None = None
    """VERSION_ID in its os-release, such as 24.04."""
    environments: tuple[str, ...] = ()
    """The names of the folders that the wizard has set up in it."""


@dataclass(frozen=True)
class Wsl:
    """How far WSL is set up on a Windows PC."""

    installed: bool = False
    virtualisation: bool | None = None
    restart_pending: bool = False
    distributions: tuple[Distribution, ...] = ()


@dataclass(frozen=True)
class ProbeFailure:
    """A part of the scan that gave no answer. With a subject, it failed for that one item only."""

    probe: Probe
    reason: str
    subject: str | None = None


@dataclass(frozen=True)
class Snapshot:
    """One scan of one machine. Diagnosis and planning read nothing else."""

    os: OsName
    system: System = System()
    cards: tuple[Card, ...] = ()
    driver: Driver = Driver()
    libraries: tuple[Library, ...] = ()
    environments: tuple[Environment, ...] = ()
    selected: str | None = None
    """The path of the chosen Python's interpreter."""
    system_loads: tuple[Load, ...] = ()
    """What a Python that is not installed yet would be able to load."""
    failures: tuple[ProbeFailure, ...] = ()
    wsl: Wsl | None = None
    """On Windows only."""
    distribution: str | None = None
    """The WSL distribution that this describes, where it was scanned from Windows."""
    project: Project | None = None
    shadows: tuple[str, ...] = ()
    """The user's own files that Python would import in place of a package."""
    editor_settings: tuple[EditorSetting, ...] = ()
    stored: dict[str, int] = field(default_factory=dict)
    """The downloads that the shared store stands for, each with the bytes that a new environment would share."""

    @property
    def environment(self) -> Environment | None:
        """The chosen Python."""
        return next((each for each in self.environments if each.python == self.selected), None)

    def failed(self, probe: Probe) -> bool:
        """Whether the probe as a whole gave no answer."""
        return any(failure.probe == probe and failure.subject is None for failure in self.failures)

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}

    @staticmethod
    def from_json(data: object) -> "Snapshot":
        """Read a stored snapshot. Raises InputError where it is none, is damaged, or is from a newer wizard."""
        if not isinstance(data, dict) or type(data.get("format")) is not int or "environments" not in data:
            raise InputError(_("This is not a report of the wizard. Make one with: tf-gpu-wizard check --json"))
        if data["format"] > FORMAT:
            raise InputError(_("This report was made by a newer wizard. Update the wizard to open it."))
        try:
            return from_json(Snapshot, data)
        except ValueError as error:
            raise InputError(_("This report is damaged at {field}.").format(field=error)) from None
