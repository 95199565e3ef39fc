"""Where Pythons are. Nothing is started to find them."""

import re
from collections.abc import Iterator

from wizard.errors import InputError
from wizard.host.journal_file import known_places
from wizard.i18n import _
from wizard.scan.disk import Disk
from wizard.scan.project_folder import project_prefixes
from wizard.scan.project_tools import PIPENV_HOMES, POETRY_HOMES

STORE_PACKAGE = "PythonSoftwareFoundation.Python."
_REGISTRY_ROOTS = (r"HKCU\Software\Python", r"HKLM\Software\Python", r"HKLM\Software\WOW6432Node\Python")
_CONDA_NAMES = ("anaconda*", "miniconda*", "miniforge*", "mambaforge*", "micromamba", "conda", ".conda")
_PROJECT_HOMES = (
    "OneDrive/Desktop",
    "OneDrive/Documents",
    "PycharmProjects",
    "source/repos",
    "projects",
    "Projects",
    "code",
    "src",
    "dev",
    "work",
    "workspace",
)
_VENV_HOMES = ("Envs", "envs", "venvs", ".venvs", *PIPENV_HOMES, *POETRY_HOMES)
_VENV_NAMES = (".venv", "venv", "env")
_LINUX_NAME = re.compile(r"python([23](\.[0-9]+)?)?")
_MOST_FOLDERS_TRIED = 2000
_LIKELY_NAME = re.compile(r"env|tf|tensorflow|keras|gpu|py", re.IGNORECASE)
"""Of more folders than that, those with such a name are tried first."""


def find_interpreters(disk: Disk) -> list[str]:
    """The path of every Python that can be found, with repeats. Those on PATH come first, in its order."""
    prefixes = (
        *active_prefixes(disk),
        *_installed_prefixes(disk),
        *_conda_prefixes(disk),
        *_venv_prefixes(disk),
        *_set_up_prefixes(disk),
        *project_prefixes(disk, disk.host.working_folder()),
    )
    found = [*_on_path(disk), *_registered(disk), *_store(disk), *(interpreter_in(disk, each) for each in prefixes)]
    pythons = (_behind_alias(disk, path) for path in found if path)
    return [python for python in pythons if not _is_alias(disk, python)]  # its Python may have been uninstalled


def interpreter_in(disk: Disk, prefix: str) -> str | None:
    """The interpreter of the environment in this folder, if it is one."""
    if disk.is_remote(prefix):
        return None
    places = ("Scripts/python.exe", "python.exe") if disk.windows else ("bin/python", "bin/python3")
    paths = [disk.join(prefix, place) for place in places]
    found = next(filter(disk.host.is_file, paths), None)
    return found or next((path for path in paths if _is_broken_link(disk, path)), None)


def _is_broken_link(disk: Disk, path: str) -> bool:
    """Whether a path that is no file is the link of a Linux virtual environment whose base Python is gone."""
    folder, name = disk.path.split(path)
    if disk.windows or not disk.host.is_file(disk.join(folder, "..", "pyvenv.cfg")):
        return False
    return disk.entries(folder).get(name) is False


def chosen_interpreter(disk: Disk, choice: str) -> str:
    """The interpreter that the user means by a file, an environment's folder or name, or a bare command name."""
    choice = choice.strip().strip('"')
    expanded = disk.home + choice[1:] if choice[:2] in ("~", "~/", "~\\") else choice
    path = disk.join(disk.host.working_folder(), expanded)
    if disk.host.is_file(path) or _is_broken_link(disk, path):
        if not disk.path.basename(path).lower().startswith(("python", "pypy")):
            raise InputError(_("{path} is not a Python interpreter.").format(path=path))
        if not disk.windows and path.lower().endswith(".exe"):
            words = _("{path} is a Python for Windows. To work with it, start the wizard in Windows itself.")
            raise InputError(words.format(path=path))
        return _behind_alias(disk, path)
    found = _interpreter_near(disk, path) or _command_on_path(disk, choice) or _environment_named(disk, choice)
    if not found and choice == "python" and not disk.windows:  # as on Ubuntu, outside any environment
        found = _command_on_path(disk, "python3")
    if not found:
        raise InputError(_("There is no Python at {path}.").format(path=path))
    return _behind_alias(disk, found)


def _behind_alias(disk: Disk, python: str) -> str:
    """The interpreter that an alias of Python's install manager starts. Any other path is returned as it is."""
    target = disk.text(f"{python}.__target__").strip() if disk.windows else ""
    return target if target and disk.host.is_file(target) else python


def _is_alias(disk: Disk, python: str) -> bool:
    return disk.windows and disk.host.is_file(f"{python}.__target__")


def _interpreter_near(disk: Disk, folder: str) -> str | None:
    """The interpreter for an environment's folder, its bin or Scripts folder, or a project's folder."""
    prefixes = [folder]
    if disk.path.basename(folder).lower() in ("bin", "scripts"):
        prefixes.append(disk.path.dirname(folder))
    prefixes += [disk.join(folder, name) for name in _VENV_NAMES]
    return next(filter(None, (interpreter_in(disk, prefix) for prefix in prefixes)), None)


def _command_on_path(disk: Disk, command: str) -> str | None:
    """What a bare name such as python3.10 would start."""
    if not command.lower().startswith("python") or disk.path.basename(command) != command:
        return None
    name = f"{command.removesuffix('.exe')}.exe" if disk.windows else command
    found = next(filter(None, (disk.find(folder, name) for folder in disk.tidy_path(disk.host.environ()))), None)
    if found and disk.path.basename(disk.path.dirname(found)).lower() == "windowsapps":
        from_store = list(filter(None, _store(disk)))
        return from_store[0] if len(from_store) == 1 else found  # with several, the alias does not say which it is
    return found


def _environment_named(disk: Disk, name: str) -> str | None:
    """The interpreter of the conda environment with this name. InputError where several have it."""
    prefixes = [each for each in disk.unique(_conda_prefixes(disk)) if interpreter_in(disk, each)]
    named = [each for each in prefixes if disk.fold(_conda_name(disk, each)) == disk.fold(name)]
    if len(named) > 1:
        words = _("Several conda environments are named {name}. Give the folder of one: {list}")
        raise InputError(words.format(name=name, list=", ".join(named)))
    return interpreter_in(disk, named[0]) if named else None


def _conda_name(disk: Disk, prefix: str) -> str:
    is_base = disk.entries(prefix).get("condabin")
    return "base" if is_base else disk.path.basename(prefix)


def _on_path(disk: Disk) -> Iterator[str | None]:
    folders = [*disk.tidy_path(disk.host.environ()), *disk.tidy_path(disk.environ)]
    for folder in disk.unique(folders if disk.windows else [*folders, "/usr/local/bin", "/usr/bin"]):
        # Shims are scripts, and python.exe in WindowsApps may only open the Store. The real ones are found apart.
        if disk.path.basename(folder).lower() in ("shims", "windowsapps"):
            continue
        if disk.windows:
            yield disk.find(folder, "python.exe")
        elif not (disk.host.os == "wsl" and folder.startswith("/mnt/")):  # Windows' own PATH, and slow to list
            names = (name for name in disk.entries(folder) if _LINUX_NAME.fullmatch(name))
            yield from (disk.find(folder, name) for name in sorted(names))


def _registered(disk: Disk) -> Iterator[str | None]:
    """The Pythons that have entered themselves in Windows' registry, as PEP 514 lays down."""
    host = disk.host
    for root in _REGISTRY_ROOTS:
        for company in host.registry_subkeys(root):
            for tag in host.registry_subkeys(f"{root}\\{company}"):
                values = host.registry_values(f"{root}\\{company}\\{tag}\\InstallPath")
                path = str(values.get("executablepath") or disk.join(str(values.get("", "")), "python.exe"))
                if values and STORE_PACKAGE not in path and not disk.is_remote(path) and host.is_file(path):
                    yield path


def _store(disk: Disk) -> Iterator[str | None]:
    """The Pythons from the Microsoft Store."""
    if disk.windows:
        aliases = disk.join(disk.environ.get("LOCALAPPDATA", disk.home), "Microsoft", "WindowsApps")
        yield from (interpreter_in(disk, folder) for folder in disk.folders(aliases, f"{STORE_PACKAGE}3*"))


def _set_up_prefixes(disk: Disk) -> Iterator[str]:
    """Wherever the wizard has set up or repaired one, and its usual folders in case the journal is lost."""
    yield from known_places(disk.host)
    if not disk.windows:
        yield from disk.folders(disk.home, "tf-gpu*")
        return
    yield from disk.folders(disk.environ.get("LOCALAPPDATA", disk.home), "tf-gpu*")
    shared = [*disk.folders(disk.system_drive, "tf-gpu*"), *disk.folders(disk.system_drive, "tf-gpu-*", "tf-gpu*")]
    yield from (folder for folder in shared if not disk.host.belongs_to_another(folder))


def active_prefixes(disk: Disk) -> list[str]:
    """The environments that are activated in the terminal that started the wizard."""
    return [disk.environ[name] for name in ("VIRTUAL_ENV", "CONDA_PREFIX") if disk.environ.get(name)]


def _installed_prefixes(disk: Disk) -> Iterator[str]:
    """The folders where pyenv, uv and python.org's installers put Pythons."""
    variables = disk.environ
    yield from filter(None, (disk.host.own_base_prefix, disk.host.own_prefix))
    pyenv = variables.get("PYENV_ROOT") or disk.join(disk.home, ".pyenv/pyenv-win" if disk.windows else ".pyenv")
    yield from disk.folders(pyenv, "versions", "*")
    data = variables.get("APPDATA" if disk.windows else "XDG_DATA_HOME") or disk.join(disk.home, ".local/share")
    yield from disk.folders(variables.get("UV_PYTHON_INSTALL_DIR") or disk.join(data, "uv", "python"), "cpython-*")
    if disk.windows:
        local = variables.get("LOCALAPPDATA", disk.home)
        yield from disk.folders(local, "Programs", "Python", "Python*")
        yield from disk.folders(local, "Python", "pythoncore-*")
        for root in (disk.system_drive, variables.get("PROGRAMFILES", disk.system_drive)):
            yield from disk.folders(root, "py*")


def _conda_prefixes(disk: Disk) -> Iterator[str]:
    """The environments that conda lists, and those under its usual folders."""
    yield from filter(None, map(str.strip, disk.text(disk.home, ".conda", "environments.txt").splitlines()))
    variables = disk.environ
    parents = [disk.home, disk.system_drive if disk.windows else "/opt"]
    parents += [variables[name] for name in ("LOCALAPPDATA", "PROGRAMDATA") if name in variables]
    roots = [root for parent in parents for name in _CONDA_NAMES for root in disk.folders(parent, name)]
    roots += [variables[name] for name in ("CONDA_PREFIX", "MAMBA_ROOT_PREFIX") if variables.get(name)]
    if variables.get("CONDA_EXE"):
        roots.append(disk.join(variables["CONDA_EXE"], "..", ".."))
    for root in roots:
        yield root
        yield from disk.folders(root, "envs", "*")


def _venv_prefixes(disk: Disk) -> Iterator[str]:
    """The virtual environments in and just below the current, home and usual project folders."""
    here = disk.host.working_folder()
    parents = [here, disk.home, *(disk.join(disk.home, name) for name in _VENV_HOMES)]
    parents += disk.user_folders("Desktop", "Documents")
    parents += (disk.join(disk.home, name) for name in _PROJECT_HOMES)
    parents += filter(None, (disk.environ.get("WORKON_HOME"), disk.system_drive if disk.windows else None))
    for parent in disk.unique(parents):
        if disk.is_remote(parent):  # a company may keep Documents on its server
            continue
        folders = list(disk.folders(parent, "*"))
        if len(folders) > _MOST_FOLDERS_TRIED:
            disk.crowded_folders.append(parent)
            folders.sort(key=lambda folder: not _LIKELY_NAME.search(disk.path.basename(folder)))
        for folder in [parent, *folders[:_MOST_FOLDERS_TRIED]]:
            candidates = (folder, *(disk.path.join(folder, name) for name in _VENV_NAMES))
            yield from (each for each in candidates if disk.host.is_file(disk.path.join(each, "pyvenv.cfg")))
