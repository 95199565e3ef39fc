"""Where a private environment goes, and where things are inside it."""

import hashlib
import re
from itertools import count

from wizard.catalog.recipes import Recipe
from wizard.diagnose.environment import LONGEST_SITE_PACKAGES
from wizard.diagnose.origin import made_from
from wizard.quoting import join
from wizard.snapshot import Environment, OsName, Snapshot, System
from wizard.versions import Version, show

USUAL_NAME = "tf-gpu"
NOTEBOOKS = "notebooks"


def default_folder(snapshot: Snapshot, recipe: str | None = None) -> str:
    """Give the folder of the private environment that is there already, or else a new one.

    With a recipe, only an environment made from it counts, so that asking for another never replaces one.
    """
    made = [each for each in snapshot.environments if each.kind == "private"]
    if recipe:
        made = [each for each in made if recipe_of(snapshot, each) == recipe and not _is_for_project(each)]
    else:
        made = [each for each in made if not _was_made_to_order(snapshot, each)]
    if made:
        return max(made, key=lambda each: each.python == snapshot.selected).prefix
    return new_folder(snapshot)


def folder_for_release(snapshot: Snapshot, recipe: Recipe, gpu: bool) -> str:
    """Give the folder of the environment that was made from this recipe for the same device, or a new one."""
    for environment in snapshot.environments:
        origin = made_from(snapshot.os, environment)
        if origin and origin.recipe == recipe.name and origin.gpu == gpu and not _is_for_project(environment):
            return environment.prefix
    name = f"{USUAL_NAME}-{show(recipe.release)}"
    return new_folder(snapshot, name if gpu else f"{name}-cpu")


def new_folder(snapshot: Snapshot, name: str = USUAL_NAME) -> str:
    """Give a folder that holds no environment. On Windows it is short, ASCII, the user's own and outside OneDrive."""
    parent = _windows_parent(snapshot, name) if snapshot.os == "windows" else snapshot.system.home
    folders = (join(snapshot.os, parent, numbered(name, number)) for number in count(1))
    return next(folder for folder in folders if environment_at(snapshot, folder) is None)


def numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name}-{number}"


def folder_name(prefix: str) -> str:
    """Give an environment's name, which is the last part of its path on either system."""
    return prefix.replace("\\", "/").rstrip("/").rpartition("/")[2]


def kernel_name(prefix: str) -> str:
    """Name an environment's kernel after its folder, in the few characters that Jupyter allows."""
    name = re.sub(r"[^a-z0-9._]+", "-", folder_name(prefix).lower()).strip("-.")
    return name if name.startswith(USUAL_NAME) else f"{USUAL_NAME}-{name}".rstrip("-")


def recipe_of(snapshot: Snapshot, environment: Environment) -> str | None:
    origin = made_from(snapshot.os, environment)
    return origin.recipe if origin else None


def environment_at(snapshot: Snapshot, prefix: str) -> Environment | None:
    return next((each for each in snapshot.environments if same_path(snapshot.os, each.prefix, prefix)), None)


def same_path(os: OsName, one: str, other: str) -> bool:
    """Compare two paths as the system does: only Windows ignores case."""
    return one.lower() == other.lower() if os == "windows" else one == other


def is_inside(path: str, folder: str) -> bool:
    """Whether a path from the scan lies below a folder from the same scan."""
    os: OsName = "linux" if folder.startswith("/") else "windows"
    start = join(os, folder, "")
    return same_path(os, path[: len(start)], start)


def python_in(os: OsName, prefix: str) -> str:
    return join(os, prefix, "python.exe") if os == "windows" else join(os, prefix, "bin", "python")


def site_packages_in(os: OsName, prefix: str, python: Version) -> str:
    if os == "windows":
        return join(os, prefix, "Lib", "site-packages")
    return join(os, prefix, "lib", f"python{show(python)}", "site-packages")


def terminal_launcher(os: OsName, prefix: str) -> str:
    return join(os, prefix, "tf-gpu-terminal.cmd" if os == "windows" else "tf-gpu-terminal")


def _was_made_to_order(snapshot: Snapshot, environment: Environment) -> bool:
    """Whether the user named its version, or asked for the processor."""
    origin = made_from(snapshot.os, environment)
    return origin is not None and (origin.spec.tensorflow is not None or not origin.spec.gpu)


def _is_for_project(environment: Environment) -> bool:
    """Whether it was made for a project or for named packages, or from a lock file."""
    return environment.marker is not None and bool(environment.marker.spec.made_for)


def _windows_parent(snapshot: Snapshot, name: str) -> str:
    system = snapshot.system
    local_data = system.local_data or join("windows", system.home, "AppData", "Local")
    site = site_packages_in("windows", join("windows", local_data, numbered(name, 9)), ())
    is_awkward = len(site) > LONGEST_SITE_PACKAGES or not local_data.isascii() or ";" in local_data
    return _folder_of_user(system) if is_awkward else local_data


def _folder_of_user(system: System) -> str:
    """Give the user's own folder on the system drive. Its name stands for their home folder, in a few ASCII letters."""
    digest = hashlib.sha256(system.home.lower().encode(errors="replace")).hexdigest()
    return join("windows", system.system_drive, f"{USUAL_NAME}-{digest[:6]}")
