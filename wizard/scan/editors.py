"""Jupyter's kernels and editors' settings, which can start another Python than the chosen one, or hide the card."""

import contextlib
import json
import re
from collections.abc import Iterator, Sequence

from wizard.scan.disk import Disk
from wizard.scan.environments import identity, read_environment
from wizard.scan.interpreters import interpreter_in
from wizard.snapshot import EditorSetting, Environment
from wizard.versions import parse

# These files allow comments and trailing commas, and only one value is wanted of each.
_INTERPRETER = re.compile(r'"python\.(?:defaultInterpreterPath|pythonPath)"\s*:\s*("(?:[^"\\\n]|\\.)*")')
_VISIBLE_DEVICES = re.compile(r"""CUDA_VISIBLE_DEVICES"?[ \t]*(?::|=|value=)[ \t]*["']?([^"'\s]*)""")
_COMMENT_LINE = re.compile(r"^\s*(//|#).*", re.MULTILINE)
_KERNEL_NAME = re.compile(r'"kernelspec"\s*:\s*\{[^}]*?"name"\s*:\s*"([^"]+)"')
_FOR_TENSORFLOW = re.compile(r"tensorflow|keras|gpu|(?<![a-z])tf", re.IGNORECASE)
_SETTINGS_FILES = (".vscode/settings.json", ".vscode/launch.json", ".idea/workspace.xml", ".env")
_MOST_NOTEBOOKS = 10
_LARGEST_NOTEBOOK = 4 << 20


def probe_editors(disk: Disk, chosen: Environment, folders: Sequence[str]) -> tuple[EditorSetting, ...]:
    """The settings that concern work in these folders or in the chosen Python."""
    folders = disk.unique(folders)
    settings = [each for folder in folders for each in _editor_settings(disk, chosen, folder)]
    return (*_kernels(disk, chosen, folders), *settings)


def _kernels(disk: Disk, chosen: Environment, folders: Sequence[str]) -> Iterator[EditorSetting]:
    """The kernels that the user is likely to run TensorFlow in. Others are for other work, wherever they point."""
    in_notebooks = {name for folder in folders for name in _kernels_of_notebooks(disk, folder)}
    own = disk.join(chosen.prefix, "share", "jupyter")
    for data in (_jupyter_data(disk), own):
        for folder in disk.folders(disk.join(data, "kernels"), "*"):
            if data != own and _has_own_kernel(disk, chosen, disk.path.basename(folder)):
                continue
            with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):  # Jupyter skips it too
                path = disk.join(folder, "kernel.json")
                kernel = json.loads(disk.text(path))
                name = disk.path.basename(folder)
                hidden_by = kernel.get("env", {}).get("CUDA_VISIBLE_DEVICES")
                setting = _setting(disk, chosen, path, str(kernel["argv"][0]), hidden_by, name)
                is_used = name in in_notebooks or data == own or setting.python is None
                is_meant = name == "python3" or _FOR_TENSORFLOW.search(f"{name} {kernel.get('display_name')}")
                if kernel.get("language", "python") == "python" and (is_used or (is_meant and not setting.tensorflow)):
                    yield setting


def _has_own_kernel(disk: Disk, chosen: Environment, name: str) -> bool:
    """Whether this is a virtual environment with a kernel of that name, which jupyter_core 5 puts first."""
    path = disk.join(chosen.prefix, "share", "jupyter", "kernels", name, "kernel.json")
    is_recent = parse(chosen.all_packages.get("jupyter-core")) >= (5,)
    return chosen.kind in ("venv", "private") and is_recent and disk.host.is_file(path)


def _jupyter_data(disk: Disk) -> str:
    """The folder of the user's own kernels."""
    variables = disk.environ
    home = variables.get("APPDATA" if disk.windows else "XDG_DATA_HOME") or disk.join(disk.home, ".local/share")
    return variables.get("JUPYTER_DATA_DIR") or disk.join(home, "jupyter")


def _kernels_of_notebooks(disk: Disk, folder: str) -> Iterator[str]:
    notebooks = sorted(name for name in disk.entries(folder) if name.endswith(".ipynb"))
    for name in notebooks[:_MOST_NOTEBOOKS]:
        yield from _KERNEL_NAME.findall(disk.text(folder, name, limit=_LARGEST_NOTEBOOK))


def _editor_settings(disk: Disk, chosen: Environment, folder: str) -> Iterator[EditorSetting]:
    for name in _SETTINGS_FILES:
        if name.partition("/")[0] not in disk.entries(folder):
            continue
        path = disk.join(folder, name)
        text = _COMMENT_LINE.sub("", disk.text(path))
        devices = _VISIBLE_DEVICES.search(text)
        hidden_by = devices[1] if devices and not devices[1].startswith(("null", "$")) else None
        interpreter = _interpreter_named(disk, text, folder)
        if interpreter or hidden_by is not None:
            yield _setting(disk, chosen, path, interpreter, hidden_by)


def _interpreter_named(disk: Disk, settings: str, folder: str) -> str:
    """The path in VS Code's settings; empty where there is none, or it depends on what the wizard cannot know."""
    match = _INTERPRETER.search(settings)
    try:
        path = json.loads(match[1]) if match else ""
    except ValueError:  # VS Code does not read it either
        return ""
    path = re.sub(r"\$\{workspace(Folder|Root)\}", ".", path)
    if "${" in path or not re.search(r"[\\/]", path):
        return ""
    return disk.join(folder, disk.home + path[1:] if path.startswith("~") else path)


def _setting(
    disk: Disk, chosen: Environment, file: str, program: str, visible_devices: object, kernel: str = ""
) -> EditorSetting:
    """Describe a setting that starts `program`. A bare name such as python is whichever started the editor."""
    devices = None if visible_devices is None else str(visible_devices)
    is_python = disk.path.basename(program).lower().startswith("python") or not kernel  # a kernel may use a wrapper
    if not (disk.path.isabs(program) and is_python) or disk.is_remote(program):
        return EditorSetting(file, kernel, visible_devices=devices)
    python = program if disk.host.is_file(program) else interpreter_in(disk, program)
    if python and identity(disk, python) == identity(disk, chosen.python):
        return EditorSetting(file, kernel, visible_devices=devices)
    other = read_environment(disk, python) if python else None
    tensorflow = other.tensorflow.version if other and other.tensorflow else None
    return EditorSetting(file, kernel, program, python is not None, tensorflow, devices)
