"""The file to which an environment is exported, and from which another PC builds the same one."""

import json
import re
from dataclasses import asdict, dataclass, replace

from wizard import __version__
from wizard.catalog.builds import TENSORFLOW_PACKAGES
from wizard.catalog.recipes import Pin, Recipe, find_recipe, is_nvidia
from wizard.catalog.table import software_os
from wizard.diagnose.choice import choose_release, installable_recipes
from wizard.errors import InputError
from wizard.i18n import _
from wizard.installed_files import EnvironmentSpec
from wizard.json_decoding import from_json
from wizard.plan.lock import Lock, lock_for, recipe_with
from wizard.plan.version_advice import why_not_on_card
from wizard.snapshot import Snapshot
from wizard.versions import parse

FORMAT = 1
SUFFIX = ".lock.json"
_SUBDIRS = ("", "noarch", "linux-64", "win-64")


@dataclass(frozen=True)
class LockFile:
    """Every file of an environment by name, version and hash. A stored format, with no server or folder in it."""

    format: int
    wizard: str
    os: str
    """Either windows, or linux, which serves WSL too."""
    recipe: str
    """It says which CUDA the release needs, and so which cards can run it."""
    gpu: bool
    files: tuple[Pin, ...]
    tf1_mode: bool = False

    @property
    def tensorflow(self) -> str:
        return next(pin.version for pin in self.files if pin.name in TENSORFLOW_PACKAGES)

    def text(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"


def lock_file_of(recipe: Recipe, gpu: bool, pins: tuple[Pin, ...], tf1_mode: bool = False) -> LockFile:
    """List these files for another PC. The tools are left out: each wizard brings its own."""
    files = sorted((pin for pin in pins if not pin.is_tool), key=lambda pin: (not pin.subdir, pin.name))
    return LockFile(FORMAT, __version__, recipe.os, recipe.name, gpu, tuple(files), tf1_mode)


def is_file_name(text: str) -> bool:
    """Whether it names a file, and can neither lead out of a folder nor pass for a tool's option."""
    return re.fullmatch(r"\w[\w.+!-]*", text, re.ASCII) is not None


def parse_lock_file(text: str, path: str) -> LockFile:
    """Read a lock file's text. InputError where it is damaged, or a newer wizard's."""
    try:
        data = json.loads(text.removeprefix("\ufeff"))
        if data["format"] > FORMAT:
            raise InputError(_("A newer wizard wrote {path}. Use that wizard.").format(path=path))
        file = from_json(LockFile, data)
        names = {pin.name for pin in file.files}
        if not all(map(_is_sound, file.files)) or "python" not in names or names.isdisjoint(TENSORFLOW_PACKAGES):
            raise ValueError
    except (ValueError, KeyError, TypeError, RecursionError):
        words = _("{path} is damaged, or was not written by export. For a project's own lock file, use --project.")
        raise InputError(words.format(path=path)) from None
    return file


def lock_from_file(snapshot: Snapshot, spec: EnvironmentSpec, file: LockFile) -> Lock:
    """Fix the files that a lock file lists. InputError where this PC cannot run them, or would compute wrongly."""
    recipe = _usable_recipe(snapshot, file)
    spec = replace(spec, recipe=None, tensorflow=recipe.version, gpu=spec.gpu and file.gpu, tf1_mode=file.tf1_mode)
    choice = choose_release(snapshot, spec)
    if choice.gpu and choice.recipe:
        choice = choose_release(snapshot, replace(spec, recipe=recipe.name))
    elif recipe.cuda and choice.build.cuda < (11,):  # such a build may find a CUDA that computes wrongly
        words = _("This lock file is for the card. Export one from an environment that was set up with --cpu.")
        raise InputError(f"{why_not_on_card(snapshot, recipe.release) or ''} {words}".strip())
    else:
        choice = replace(choice, gpu=False, recipe=recipe)
    usual = lock_for(snapshot, choice, spec)
    pins = [pin for pin in file.files if usual.gpu or not _is_for_card(pin)]
    names = {pin.name for pin in pins}
    python = next(parse(pin.version)[:2] for pin in pins if pin.name == "python")
    tested = any(pin.group == "tested" for pin in pins)
    return replace(
        usual,
        spec=replace(spec, tensorflow=file.tensorflow, extras="jupyterlab" in names, tested_libraries=tested),
        recipe=recipe_with(usual.recipe, python, file.tensorflow),
        pins=(*pins, *(pin for pin in usual.pins if pin.is_tool)),
        has_own_wheels=True,
    )


def _usable_recipe(snapshot: Snapshot, file: LockFile) -> Recipe:
    if file.os != software_os(snapshot.os):
        if file.os == "windows":
            raise InputError(_("This lock file is for Windows itself, not for Linux or WSL."))
        raise InputError(_("This lock file is for Linux. On Windows, add --wsl."))
    recipe = find_recipe(snapshot.os, file.recipe)
    if recipe is None:
        words = _("This wizard has no recipe {name}. Use version {version}, which wrote the lock file.")
        raise InputError(words.format(name=file.recipe, version=file.wizard))
    if recipe not in installable_recipes(snapshot):
        raise InputError(_("This system is too old for TensorFlow {tensorflow}.").format(tensorflow=recipe.version))
    return recipe


def _is_for_card(pin: Pin) -> bool:
    """Whether the recipe has it for TensorFlow's sake. Another package may need NVIDIA's wheels too."""
    return is_nvidia(pin) and pin.group != "tensorflow"


def _is_sound(pin: Pin) -> bool:
    if pin.is_tool or pin.subdir not in _SUBDIRS or pin.size < 0:
        return False
    if not is_file_name(pin.name) or not is_file_name(pin.version):
        return False
    if not pin.file:  # conda-forge's CUDA for Windows is pinned by version alone
        return bool(pin.subdir) and is_nvidia(pin)
    return is_file_name(pin.file) and re.fullmatch("[0-9a-f]{64}", pin.sha256) is not None
