"""One record for each finding code: where the fault lies, how it relates to the others, and what cures it.

The records stand in rank order, a cause before its consequences: nothing further down can be cured while something
above it stands. docs/findings.md is generated from them by scripts/findings_page.py.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Layer = Literal["card", "driver", "system", "cuda", "cudnn", "python", "tensorflow"]
Group = Literal["card", "driver", "library", "package", "computing"]
"""Faults that have the same consequences in a log. "computing" is those that show only once the card is at work."""
RemedyKey = Literal[
    "driver", "unhide", "vcredist",
    "mend", "memory-growth", "setting", "tested-libraries", "other-release", "new-environment",
]  # fmt: skip
"""What the wizard can offer. The first three are steps of the guide; plan/remedies.py makes a job of the others."""


@dataclass(frozen=True)
class Code:
    """All that the wizard knows about one kind of fault, apart from its words on screen, which its Causes hold."""

    name: str
    layer: Layer
    meaning: str
    """For the manual."""
    remedies: tuple[RemedyKey, ...] = ()
    """The gentlest first."""
    group: Group | None = None
    looks_like: tuple[str, ...] = ()
    """The other codes that a log can suggest when this is the real fault."""
    disproved_by: Literal["import", "list"] | None = None
    """The check of the live test that cannot pass while this is true."""
    true_after_success: bool = False
    """The live test does not meet it, since it starts Python in its own way and takes little memory."""
    spares_live_test: bool = False
    """It breaks only the user's own programs, so it never explains a failed live test."""
    vague: bool = False
    """It names a symptom, so any error that the scan finds says more."""
    scan_knows_more: bool = False
    """A log cannot tell why it happened, and a scan of that PC can."""
    not_found: bool = False
    """In a log it means only that a library did not load, whether that is absent, wrong or out of sight."""
    rules_out_gpu: bool = False
    """No card can be used at all, so what a log says about the driver or the libraries is beside the point."""
    only_doubt: bool = False
    """It says what the wizard does not know, so it never explains a failure."""


_NEW_ENVIRONMENT: tuple[RemedyKey, ...] = ("new-environment",)
_OTHER_LIBRARIES: tuple[RemedyKey, ...] = ("tested-libraries", "new-environment")
_LIKE_NO_CUDA = ("no-gpu-visible", "cuda-missing")
_LIKE_BAD_CUDNN = (*_LIKE_NO_CUDA, "cudnn-missing", "cudnn-version", "gpu-memory")

# fmt: off
_IN_RANK_ORDER = (
    Code("no-nvidia-gpu", "card", "The PCI bus holds no NVIDIA card.",
         looks_like=_LIKE_NO_CUDA, disproved_by="list", rules_out_gpu=True),
    Code("gpu-too-old", "card", "This TensorFlow has no code that the card can run.",
         group="card", looks_like=("no-gpu-visible",)),
    Code("driver-missing", "driver", "The NVIDIA driver is not installed, or not running.",
         remedies=("driver",), group="driver", looks_like=("no-gpu-visible",), disproved_by="list"),
    Code("driver-mismatch", "driver", "The driver's parts are of different versions, or one is broken.",
         remedies=("driver",), group="driver", looks_like=("no-gpu-visible",), disproved_by="list"),
    Code("driver-hidden", "driver", "Another `libcuda.so.1`, such as CUDA's stub, hides that of a working driver.",
         remedies=("driver",), group="driver", looks_like=("no-gpu-visible", "driver-missing", "driver-mismatch"),
         disproved_by="list"),
    Code("wsl-linux-driver", "driver", "A Linux NVIDIA driver inside WSL can hide the one from Windows.",
         remedies=("driver",), looks_like=("no-gpu-visible",)),
    Code("tf-cpu-only", "tensorflow", "A CPU build, as every Windows release from 2.11 is.",
         remedies=_NEW_ENVIRONMENT, looks_like=("no-gpu-visible",), disproved_by="list", rules_out_gpu=True),
    Code("gpu-too-new", "card", "The card fails with this release, needs a long first compile, or is past the tables.",
         group="card", looks_like=("gpu-memory", "ptxas-missing")),
    Code("driver-too-old", "driver", "The driver is below CUDA's floor (error), or below the toolkit's own (warning).",
         remedies=("driver",), group="driver", looks_like=("no-gpu-visible", "gpu-memory")),
    Code("gpu-hidden", "card", "`CUDA_VISIBLE_DEVICES` hides every card, or names one that is gone.",
         remedies=("unhide", "mend"), group="driver", looks_like=("no-gpu-visible",), disproved_by="list"),
    Code("no-gpu-visible", "driver", "The driver or TensorFlow offers no card, or it is disabled.",
         remedies=("driver",), group="card", disproved_by="list", vague=True, scan_knows_more=True),

    Code("cpu-no-avx", "system", "The processor lacks AVX.",
         remedies=_NEW_ENVIRONMENT, looks_like=("dll-load-failed",), disproved_by="import"),
    Code("environment-unreadable", "python", "This user may not read the environment's packages.",
         looks_like=("tf-not-installed", "tf-install-broken"), disproved_by="import"),
    Code("change-unfinished", "tensorflow", "A set-up, repair or undo was stopped while it moved files.",
         remedies=("mend",), looks_like=("tf-not-installed", "tf-install-broken")),
    Code("python-missing", "python", "There is no Python, or an environment has lost its own.",
         remedies=_NEW_ENVIRONMENT, looks_like=("tf-not-installed",), disproved_by="import"),
    Code("python-unsupported", "python", "Python is 32-bit, or outside the release's range.",
         remedies=_NEW_ENVIRONMENT, looks_like=("dll-load-failed", "tf-not-installed"), disproved_by="import"),
    Code("module-shadowed", "python", "A file of the user's has a package's name, and is imported in its place.",
         looks_like=("tf-install-broken",), true_after_success=True, spares_live_test=True),
    Code("tf-gpu-package-removed", "tensorflow", "The retired `tensorflow-gpu` stub.",
         remedies=_NEW_ENVIRONMENT),
    Code("tf-not-installed", "tensorflow", "TensorFlow is not in the chosen Python.",
         remedies=_NEW_ENVIRONMENT, disproved_by="import", scan_knows_more=True),
    Code("plugin-conflict", "tensorflow", "A plugin for other makers' cards, such as DirectML, breaks TensorFlow.",
         remedies=_NEW_ENVIRONMENT),
    Code("blocked-by-policy", "system", "Smart App Control or another policy of Windows blocks TensorFlow's files."),
    Code("project-mismatch", "tensorflow", "The project in this folder needs other versions than this Python has.",
         looks_like=("tf1-api", "keras-incompatible"), true_after_success=True, spares_live_test=True),
    Code("tf-install-broken", "tensorflow", "TensorFlow's files are gone or mixed, or it fails to import.",
         remedies=_NEW_ENVIRONMENT, looks_like=("dll-load-failed",), disproved_by="import"),
    Code("vcredist-missing", "system", "The Visual C++ runtime would not be found.",
         remedies=("vcredist", "new-environment"), looks_like=("dll-load-failed",), disproved_by="import"),
    Code("environment-outdated", "tensorflow", "An earlier wizard made this environment from a faulty recipe.",
         remedies=("mend",), true_after_success=True),
    Code("environment-moved", "python", "The environment was moved or copied, and some files name the old place.",
         remedies=("mend",), true_after_success=True, spares_live_test=True),

    Code("cuda-version", "cuda", "Only a CUDA of the wrong version would load.",
         remedies=_OTHER_LIBRARIES, group="library", looks_like=_LIKE_NO_CUDA, disproved_by="list"),
    Code("cuda-missing", "cuda", "CUDA, or a part of it, is found nowhere.",
         remedies=_OTHER_LIBRARIES, group="library", looks_like=("no-gpu-visible",), disproved_by="list",
         scan_knows_more=True, not_found=True),
    Code("cuda-off-path", "cuda", "The right CUDA is on the disk, but would not be found.",
         remedies=_OTHER_LIBRARIES, looks_like=_LIKE_NO_CUDA, disproved_by="list"),
    Code("cudnn-version", "cudnn", "The cuDNN that would load does not fit the build, the card or XLA's convolutions.",
         remedies=_OTHER_LIBRARIES, group="library", looks_like=(*_LIKE_BAD_CUDNN, "driver-too-old")),
    Code("cudnn-missing", "cudnn", "cuDNN, or a part of it, is found nowhere.",
         remedies=_OTHER_LIBRARIES, group="library", looks_like=_LIKE_BAD_CUDNN, scan_knows_more=True, not_found=True),
    Code("cudnn-off-path", "cudnn", "The right cuDNN is on the disk, but would not be found.",
         remedies=_OTHER_LIBRARIES, looks_like=_LIKE_BAD_CUDNN, disproved_by="list"),
    Code("zlib-missing", "cudnn", "This cuDNN imports `zlibwapi.dll`, which is absent or may be.",
         remedies=_OTHER_LIBRARIES, group="library", looks_like=("cudnn-missing", "cudnn-version"), not_found=True),
    Code("nvrtc-missing", "cuda", "cuDNN would not find NVRTC: it aborts (error), or loses some engines (warning).",
         remedies=("mend", "new-environment"), group="library",
         looks_like=("cudnn-missing", "xla-convolution-failed")),

    Code("numpy-incompatible", "tensorflow", "NumPy does not fit this TensorFlow.",
         remedies=_NEW_ENVIRONMENT, group="package", looks_like=("tf-install-broken",), disproved_by="import"),
    Code("protobuf-incompatible", "tensorflow", "protobuf does not fit this TensorFlow.",
         remedies=_NEW_ENVIRONMENT, group="package", looks_like=("tf-install-broken",), disproved_by="import"),
    Code("keras-incompatible", "tensorflow", "Keras does not fit this TensorFlow or this program.",
         remedies=_NEW_ENVIRONMENT, group="package", looks_like=("tf-install-broken",)),
    Code("tf1-api", "tensorflow", "The program was written for TensorFlow 1 and runs on 2."),
    Code("tf-wrong-release", "tensorflow", "The program or its model needs an older or a newer TensorFlow."),
    Code("package-missing", "python", "A program imports a package that is missing, or lacks a system library.",
         spares_live_test=True),
    Code("wheel-missing", "python", "A package that goes with TensorFlow does not exist for this system or Python."),
    Code("package-conflict", "tensorflow", "An installer cannot meet TensorFlow's requirements together with others."),
    Code("setup-failed", "system", "The wizard's set-up could not finish."),
    Code("pagefile-too-small", "system", "Windows ran out of virtual memory."),
    Code("ram-exhausted", "system", "The PC's main memory ran out, and the program was ended."),
    Code("dll-load-failed", "system", "Windows failed to load a file and does not say which.",
         remedies=_OTHER_LIBRARIES, vague=True, scan_knows_more=True),

    Code("gpu-allocator-refused", "tensorflow", "WSL2 or a virtual GPU refuses this release's way to reserve memory.",
         remedies=("other-release",), group="computing", looks_like=("gpu-memory",), true_after_success=True),
    Code("gpu-memory", "card", "Other programs hold the card's memory, or only memory growth makes it work.",
         remedies=("memory-growth",), group="computing", looks_like=("driver-too-old",)),
    Code("ptxas-missing", "cuda", "XLA's compiler files would not be found.",
         remedies=_OTHER_LIBRARIES, not_found=True),
    Code("xla-convolution-failed", "cudnn", "cuDNN has no engine for XLA's fused convolution, so Keras cannot train.",
         remedies=("setting", "other-release"), group="computing"),
    Code("xla-failed", "tensorflow", "XLA refuses its flags, or cannot compile a model that runs without it."),
    Code("gpu-setting-refused", "tensorflow", "TensorFlow refuses how the program or a variable sets the card up."),
    Code("rnn-without-cudnn", "cudnn", "An LSTM or GRU layer has settings that rule out cuDNN, so it is slow."),
    Code("gpu-launch-timeout", "card", "The system stopped a step that kept the card from drawing the screen.",
         group="computing"),
    Code("gpu-needs-setting", "card", "The live test passed only with a part of XLA off, or on another card.",
         remedies=("setting",)),
    Code("gpu-wrong-result", "card", "The card's results differ from the CPU's.",
         remedies=("tested-libraries", "other-release", "new-environment")),
    Code("verify-timeout", "tensorflow", "TensorFlow stopped answering.",
         remedies=_NEW_ENVIRONMENT),
    Code("gpu-compute-failed", "card", "The card is listed but fails, and nothing shows why.",
         remedies=("tested-libraries", "other-release", "new-environment")),

    Code("project-conflict", "tensorflow", "A project's files ask for versions that cannot be had together."),
    Code("project-unpinned", "tensorflow", "Nothing in a project says which TensorFlow it needs.",
         only_doubt=True),
    Code("project-unreadable", "system", "Some of a project's files could not be read.",
         only_doubt=True),
    Code("project-sources", "python",
         "A project installs from another index, an address or source code, or imports an unknown package."),
    Code("project-needs-windows", "system", "A project that is planned for WSL2 uses a webcam or Windows' desktop."),

    Code("long-paths", "system", "The environment is too deep for TensorFlow's file names.",
         remedies=_NEW_ENVIRONMENT),
    Code("low-disk", "system", "Setting up would not fit on the home folder's disk."),
    Code("non-ascii-path", "python", "The environment's or the program's path is not ASCII, on Windows.",
         true_after_success=True),
    Code("needs-activation", "python", "The libraries are found only while the conda environment is activated.",
         looks_like=(*_LIKE_NO_CUDA, "cudnn-missing"), true_after_success=True),
    Code("other-python", "python", "A Jupyter kernel or an editor starts another Python than the chosen one.",
         looks_like=("tf-not-installed",), true_after_success=True),
    Code("stale-terminal", "system", "Only a newly opened terminal has the PATH that works.",
         looks_like=(*_LIKE_NO_CUDA, "cudnn-missing"), true_after_success=True),
    Code("gpu-unknown", "card", "The card's name or PCI id is not in the tables."),
    Code("could-not-check", "system", "A probe or check gave no answer.",
         only_doubt=True),
    Code("untested-build", "tensorflow", "The combination is off the table, or newer than it. Never an error.",
         only_doubt=True),
    Code("cupti-missing", "cuda", "The profiler's library would not be found. Always `info`.",
         not_found=True),
)
# fmt: on
RECORDS = {code.name: code for code in _IN_RANK_ORDER}
_RANKS = {name: rank for rank, name in enumerate(RECORDS)}


def record(name: str) -> Code:
    """The record of a code. A name that has none is a mistake in the program, and raises KeyError."""
    if name not in RECORDS:
        raise KeyError(f"{name!r} is not a finding code: see wizard/diagnose/codes.py")
    return RECORDS[name]


def known(names: Iterable[str]) -> frozenset[str]:
    """The names as a set, each checked to be a code."""
    return frozenset(record(name).name for name in names)


def rank(name: str) -> int:
    """The code's place in the order of causes before consequences."""
    return _RANKS[name]


def in_group(*groups: Group) -> frozenset[str]:
    """The codes in any of these groups."""
    return frozenset(code.name for code in _IN_RANK_ORDER if code.group in groups)


def possible_causes(name: str) -> frozenset[str]:
    """The faults that can make a log suggest this code, itself among them."""
    return known([name, *(code.name for code in _IN_RANK_ORDER if name in known(code.looks_like))])
