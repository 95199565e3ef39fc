"""What each Python is and holds, read from its files, and which one the user most likely means."""

import re
from collections.abc import Sequence

from wizard.installed_files import HOOK_FILE, MARKER, Hook, Marker, pip_settings_name
from wizard.scan.condition import read_condition
from wizard.scan.disk import Disk
from wizard.scan.interpreters import STORE_PACKAGE
from wizard.scan.packages import conda_packages, cudnn_wheels, installed_packages, read_tensorflow, relevant_versions
from wizard.scan.project_folder import is_named_for, project_folder, project_prefixes
from wizard.snapshot import Environment, EnvironmentKind
from wizard.versions import parse, show


def prefix_of(disk: Disk, python: str) -> str:
    """An interpreter's environment folder: where a venv's link stands, and for others where it leads."""
    folder = disk.path.dirname(python)
    if disk.host.is_file(disk.join(folder, "..", "pyvenv.cfg")):
        return disk.join(folder, "..")
    return folder if disk.windows else disk.join(disk.host.real_path(python), "..", "..")


def identity(disk: Disk, python: str) -> tuple[str, str]:
    """A key that is equal for the several names of one interpreter, such as python and python3."""
    prefix = prefix_of(disk, python)
    folder = disk.key(disk.host.real_path(prefix))
    if disk.windows or disk.host.is_file(disk.join(prefix, "pyvenv.cfg")):
        return folder, ""
    return folder, disk.host.real_path(python)  # /usr holds several versions


def read_environment(disk: Disk, python: str) -> Environment | None:
    """Describe one interpreter. None for a script or launcher that is only named like a Python."""
    prefix = prefix_of(disk, python)
    config = _venv_config(disk, prefix)
    base = _base_python(disk, python, config)
    from_store = STORE_PACKAGE.lower() in (base or config.get("home", "")).lower()
    bits = 64 if from_store else disk.host.binary_bits(base or python)
    if bits is None and not config:
        return None
    version = _version(disk, base, config)
    site_packages = _site_packages(disk, prefix, base, version, config, from_store)
    kind = _kind(disk, prefix, config, from_store)
    if kind == "private":  # its hook keeps the user's own packages out
        site_packages = [each for each in site_packages if disk.is_inside(each, prefix)]
    search = [*disk.tidy_path(disk.environ, "PYTHONPATH"), *site_packages]
    packages = installed_packages(disk, search)
    conda = conda_packages(disk, prefix)
    tensorflow = read_tensorflow(disk, packages, conda)
    home = next((each for each in site_packages if from_store or disk.is_inside(each, prefix)), prefix)
    return Environment(
        python=python,
        prefix=prefix,
        kind=kind,
        version=version,
        bits=bits,
        base_python=base,
        from_store=from_store,
        site_packages=tuple(each for each in search if each == home or disk.entries(each)),
        site_packages_length=len(home),
        path_is_ascii=home.isascii(),
        packages=relevant_versions(packages),
        tensorflow=tensorflow,
        modified=disk.host.modified(tensorflow.folder if tensorflow and tensorflow.folder else prefix),
        all_packages={name: packages[name].version for name in sorted(packages)},
        conda_packages=dict(sorted(conda.items())),
        hook=Hook.read(disk.text(home, HOOK_FILE)) if disk.find(home, HOOK_FILE) else None,
        pip_settings=disk.find(prefix, pip_settings_name(disk.windows)) is not None,
        marker=Marker.read(disk.text(prefix, MARKER)) if kind == "private" else None,
        cudnn_wheels=cudnn_wheels(disk, packages),
        condition=read_condition(disk, prefix, home, packages, tensorflow),
        refuses_pip=not config and _is_externally_managed(disk, prefix, version),
    )


def _is_externally_managed(disk: Disk, prefix: str, version: str | None) -> bool:
    """Whether it has PEP 668's marker, as the system's own Python has from Ubuntu 23.04 and Debian 12 on."""
    library = "Lib" if disk.windows else f"lib/python{show(parse(version)[:2])}"
    return disk.host.is_file(disk.join(prefix, library, "EXTERNALLY-MANAGED"))


def most_likely(disk: Disk, environments: Sequence[Environment]) -> Environment | None:
    """Guess which Python the user means.

    That is the activated one; else the project's own, even if it is empty; else the last that got TensorFlow; else the
    first on PATH.
    """
    active = [disk.key(disk.environ[name]) for name in ("VIRTUAL_ENV", "CONDA_PREFIX") if disk.environ.get(name)]
    if disk.environ.get("CONDA_DEFAULT_ENV") == "base" and disk.environ.get("CONDA_PREFIX"):
        active.pop()  # conda activates its base in every terminal, so that shows no intent
    here = disk.host.working_folder()
    project = project_folder(disk, here)
    own = [disk.key(prefix) for prefix in project_prefixes(disk, here)]

    def likelihood(environment: Environment) -> tuple[object, ...]:
        has_tensorflow = environment.tensorflow is not None
        return (
            disk.key(environment.prefix) in active,
            disk.key(environment.prefix) in own or bool(project and is_named_for(disk, environment.prefix, project)),
            has_tensorflow,
            disk.key(disk.path.dirname(environment.prefix)) == disk.key(here) != disk.key(disk.home),
            environment.modified if has_tensorflow else 0,
            environment.bits == 64 and parse(environment.version) >= (3,),
        )

    return max(environments, key=likelihood, default=None)


def _venv_config(disk: Disk, prefix: str) -> dict[str, str]:
    """The settings in pyvenv.cfg; empty where this is no virtual environment."""
    lines = (line.partition("=") for line in disk.text(prefix, "pyvenv.cfg").splitlines())
    return {key.strip().lower(): value.strip() for key, _equals, value in lines if value}


def _base_python(disk: Disk, python: str, config: dict[str, str]) -> str | None:
    """The interpreter that really runs; None where a virtual environment has lost it."""
    if "home" not in config:
        return python if disk.windows else disk.host.real_path(python)
    if disk.windows:
        base = disk.join(config["home"], "python.exe")
        return base if disk.host.is_file(base) else None
    real = disk.host.real_path(python)
    return real if disk.host.is_file(real) else None


def _version(disk: Disk, base: str | None, config: dict[str, str]) -> str | None:
    """Python's version: from pyvenv.cfg, else from its files' names, made exact by its C header."""
    recorded = re.match(r"\d+\.\d+(\.\d+)?", config.get("version") or config.get("version_info", ""))
    if recorded:
        return recorded[0]
    if not base:
        return None
    if disk.windows:
        home = disk.path.dirname(base)
        in_path = re.search(re.escape(STORE_PACKAGE) + r"(\d)\.(\d+)", base)
        in_files = (re.fullmatch(r"python(\d)(\d+)t?\.dll", name.lower()) for name in disk.entries(home))
    else:
        home = disk.join(base, "..", "..")
        in_path = re.match(r"python(\d)\.(\d+)", disk.path.basename(base))
        in_files = (re.fullmatch(r"python(\d)\.(\d+)", name) for name in disk.entries(disk.join(home, "lib")))
    match = in_path or next(filter(None, in_files), None)
    if not match:
        return None
    minor = f"{match[1]}.{match[2]}"
    for folder in ("include", f"include/python{minor}", f"include/python{minor}m"):
        if exact := re.search(rf'PY_VERSION\s+"({re.escape(minor)}\.\d+)', disk.text(home, folder, "patchlevel.h")):
            return exact[1]
    return minor


def _site_packages(
    disk: Disk, prefix: str, base: str | None, version: str | None, config: dict[str, str], from_store: bool
) -> list[str]:
    """The folders that this Python imports packages from, in the order of sys.path."""
    major, minor = (*parse(version), 0, 0)[:2]
    own = _own_sites(disk, prefix, major, minor)
    user = [] if disk.environ.get("PYTHONNOUSERSITE") else [_user_site(disk, major, minor, from_store)]
    if not config:
        return user + own
    if config.get("include-system-site-packages", "").lower() == "true" and base:
        return own + user + _own_sites(disk, prefix_of(disk, base), major, minor)
    return own


def _own_sites(disk: Disk, prefix: str, major: int, minor: int) -> list[str]:
    if disk.windows:
        return [disk.join(prefix, "Lib", "site-packages")]
    name = f"python{major}.{minor}"
    places = [f"lib/{name}/site-packages", f"lib64/{name}/site-packages"]
    if prefix == "/usr":  # Debian's and Ubuntu's own Python
        places = [f"local/lib/{name}/dist-packages", f"lib/python{major}/dist-packages", *places]
    return [disk.join(prefix, place) for place in places]


def _user_site(disk: Disk, major: int, minor: int, from_store: bool) -> str:
    """Where "pip install --user" puts packages."""
    if from_store:
        package = f"Packages/{STORE_PACKAGE}{major}.{minor}_qbz5n2kfra8p0"
        folder = f"LocalCache/local-packages/Python{major}{minor}"
        return disk.join(disk.environ.get("LOCALAPPDATA", disk.home), package, folder, "site-packages")
    if disk.windows:
        return disk.join(disk.environ.get("APPDATA", disk.home), "Python", f"Python{major}{minor}", "site-packages")
    user_base = disk.environ.get("PYTHONUSERBASE") or disk.join(disk.home, ".local")
    return disk.join(user_base, "lib", f"python{major}.{minor}", "site-packages")


def _kind(disk: Disk, prefix: str, config: dict[str, str], from_store: bool) -> EnvironmentKind:
    parts = prefix.lower().replace("\\", "/").split("/")
    if disk.find(prefix, MARKER):
        return "private"
    if config:
        return "venv"
    if from_store:
        return "store"
    if disk.entries(disk.join(prefix, "conda-meta")):
        return "conda"
    if parts[-2:-1] == ["versions"] and "pyenv" in prefix.lower():
        return "pyenv"
    return "uv" if parts[-1].startswith("cpython-") else "system"
