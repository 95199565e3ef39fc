"""What the wizard stores in an environment. Set-up writes these files and the scan reads them."""

import ast
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Literal

from wizard.json_decoding import from_json

MARKER = "tf-gpu-wizard.json"
"""The file that makes a folder a private environment. It holds a Marker."""
MARKER_FORMAT = 2
JOURNAL = "journal.json"
WORK_FOLDERS = ".wizard"
"""It holds a work folder for each change, with the change's record and whatever that replaced."""
CHANGE_RECORD = "record.json"
STAGE = "s"
"""The folder in a work folder where a change is built. It is short, as Windows limits the length of paths."""
CONSTRAINTS = "tf-gpu-constraints.txt"
HOOK_MODULE = "tf_gpu_wizard_hook"
HOOK_FILE = "tf-gpu-wizard.pth"
HOOK_FORMAT = 2
_CALL = f"import {HOOK_MODULE}; {HOOK_MODULE}.start"

Place = Literal["conda", "wheels", "added"]
"""Where NVIDIA's libraries lie: among the environment's conda packages, in its wheels, or in ADDED_LIBRARIES."""
ADDED_LIBRARIES = "tf-gpu-cuda"
"""The folder, inside an environment, into which a repair puts conda-forge's CUDA and cuDNN."""


@dataclass(frozen=True)
class Settings:
    """How TensorFlow runs in one environment. Memory growth is not among them: it is on wherever there is a hook."""

    fused_convolution: bool = True
    """Whether XLA may join a convolution and its bias into one cuDNN call."""
    xla: bool = True
    """Whether Keras may compile models with XLA."""
    card: str | None = None
    """The only card to use, as CUDA_VISIBLE_DEVICES names it: a GPU UUID."""

    @property
    def uses_fusion(self) -> bool:
        """Whether Keras will ask cuDNN for fused convolutions."""
        return self.xla and self.fused_convolution

    def variables(self, environ: Mapping[str, str]) -> dict[str, str]:
        """Give the variables that the hook would add to these. A value that the user has set wins.

        The hook must stand alone, so it has its own copy of this; a test keeps the two alike.
        """
        wanted = {"TF_FORCE_GPU_ALLOW_GROWTH": "true", "CUDA_CACHE_MAXSIZE": str(4 << 30)}
        if self.card:
            wanted["CUDA_VISIBLE_DEVICES"] = self.card
        if not self.xla:
            wanted["TF_GPU_WIZARD_XLA"] = "0"
        added = {name: value for name, value in wanted.items() if name not in environ}
        flags = environ.get("XLA_FLAGS", "")
        if not self.fused_convolution and "xla_disable_hlo_passes" not in flags:
            added["XLA_FLAGS"] = f"{flags} --xla_disable_hlo_passes=cudnn-fused-convolution-rewriter".strip()
        return added


@dataclass(frozen=True)
class Hook:
    """What the .pth file passes to resources/environment/tf_gpu_wizard_hook.py. A stored format."""

    private: bool = False
    search: tuple[Place, ...] = ()
    """Where in the environment NVIDIA's libraries are, in the order of search."""
    libraries: tuple[str, ...] = ()
    """The files to load before TensorFlow, each after those that it needs. A name may end in *."""
    format: int = HOOK_FORMAT
    """Also the version of the module beside it. Version 1 has no settings, and leaves the driver's cache small."""
    settings: Settings = Settings()

    def line(self) -> str:
        """Give the text of the .pth file."""
        return f"{_CALL}({asdict(self)!r})\n"

    @staticmethod
    def read(line: str) -> "Hook | None":
        """Read the text of a .pth file; None where it is damaged."""
        try:
            return from_json(Hook, ast.literal_eval(line.removeprefix(_CALL).strip()))
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):  # all that literal_eval may raise
            return None


@dataclass(frozen=True)
class EnvironmentSpec:
    """What the user wants of a private environment. Stored in the marker and the bookmark, so fields are only added."""

    folder: str | None = None
    """An absolute path; None for the default."""
    extras: bool = True
    """With JupyterLab, pandas, matplotlib, scikit-learn and the first notebook."""
    tested_libraries: bool = False
    recipe: str | None = None
    """A name from recipes.csv; None leaves the choice to the wizard."""
    tensorflow: str | None = None
    """The version that the user asked for, in any form that catalog/wanted.py reads. A recipe outranks it."""
    gpu: bool = True
    """False leaves NVIDIA's files out, even where the card could use them."""
    project: str | None = None
    """The absolute path of the project's folder or file. A marker has it as the environment's own system names it."""
    lock: str | None = None
    """The absolute path of the lock file that lists every package."""
    card: str | None = None
    """The UUID of the only card to use. None keeps the environment's setting, which at first is every card."""
    packages: tuple[str, ...] = ()
    """The requirements that the user typed in place of a project."""
    tf1_mode: bool = False
    """Whether a TensorFlow 2 stands in for the TensorFlow 1 that the project needs."""

    @property
    def made_for(self) -> str:
        """The project, the lock file or the first package that decides what it holds. Empty where a recipe does."""
        return self.project or self.lock or next(iter(self.packages), "")


@dataclass(frozen=True)
class PinnedWheel:
    """A file of the package index, with the fields of catalog.pins.Pin."""

    group: str
    name: str
    version: str
    file: str
    sha256: str
    size: int


@dataclass(frozen=True)
class Marker:
    """What a private environment was made from: what was wanted, and what that was locked to. A stored format.

    Version 1 holds only its number, and diagnose/origin.py infers the rest.
    """

    format: int = MARKER_FORMAT
    spec: EnvironmentSpec = EnvironmentSpec()
    recipe: str = ""
    gpu: bool = True
    packages: dict[str, str] = field(default_factory=dict)
    """The version of each wheel that set-up installed, by name."""
    files: tuple[PinnedWheel, ...] = ()
    """The wheels that take the place of the recipe's: for a project or a lock file, and after packages were added."""
    notebooks: str = ""
    """Its notebooks' folder below Documents, with / between the parts. Empty where they are inside it."""
    day: str = ""
    """The day whose packages a project got, as YYYY-MM-DD. Empty for the last day of its TensorFlow."""

    def text(self) -> str:
        return json.dumps(asdict(self), indent=1)

    @staticmethod
    def read(text: str) -> "Marker | None":
        """Read the marker file's text; None where it is absent or damaged."""
        try:
            return from_json(Marker, json.loads(text))
        except (ValueError, RecursionError):
            return None


def pip_settings_name(windows: bool) -> str:
    """The file in an environment's folder from which pip takes its settings. The wizard's names CONSTRAINTS."""
    return "pip.ini" if windows else "pip.conf"
