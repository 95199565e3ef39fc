"""What a private environment was made from."""

from wizard.catalog.recipes import Recipe, recipes
from wizard.installed_files import EnvironmentSpec, Marker
from wizard.snapshot import Environment, OsName, Project
from wizard.versions import parse


def made_from(os: OsName, environment: Environment | None) -> Marker | None:
    """Give a private environment's marker, filled in from its packages where the marker is of version 1.

    None for any other environment, and for an old one whose TensorFlow is gone or is no recipe's.
    """
    if environment is None or environment.kind != "private":
        return None
    if environment.marker and environment.marker.recipe:
        return environment.marker
    recipe = _likeliest_recipe(os, environment)
    if recipe is None:
        return None
    tested = "cudatoolkit" in environment.conda_packages
    return Marker(
        format=1,
        spec=EnvironmentSpec(extras="jupyterlab" in environment.packages, tested_libraries=tested),
        recipe=recipe.name,
        gpu=tested or any(name.startswith("nvidia-") for name in environment.packages),
        packages={pin.name: pin.version for pin in recipe.contents() if not pin.subdir and not pin.is_tool},
    )


def is_for_processor(environment: Environment | None) -> bool:
    """Whether the user asked for a private environment without the card. Setting it up again keeps it so."""
    return environment is not None and environment.marker is not None and not environment.marker.spec.gpu


def is_in_tf1_mode(environment: Environment | None) -> bool:
    """Whether it is a private environment whose TensorFlow 2 stands in for TensorFlow 1."""
    return environment is not None and environment.marker is not None and environment.marker.spec.tf1_mode


def project_of(environment: Environment | None) -> str:
    """Give the project that a private environment was made for; empty where there is none."""
    return (environment.marker.spec.project or "") if environment and environment.marker else ""


def is_projects_own(environment: Environment | None, project: Project | None) -> bool:
    """Whether the environment was made for a project, and the user is not in another one."""
    return bool(project_of(environment)) and not (project and project.is_stranger)


def _likeliest_recipe(os: OsName, environment: Environment) -> Recipe | None:
    """Find the recipe of that release that has the most packages in common with the environment."""
    if environment.tensorflow is None:
        return None
    release = parse(environment.tensorflow.version)[:2]

    def in_common(recipe: Recipe) -> int:
        pins = recipe.pins("tensorflow", "cuda")
        return len([pin for pin in pins if environment.all_packages.get(pin.name) == pin.version])

    return max((recipe for recipe in recipes(os) if recipe.release == release), key=in_common, default=None)
