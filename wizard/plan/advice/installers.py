"""The commands that change an environment's packages, in the user's own tool."""

import re
from collections.abc import Sequence

from wizard.diagnose.situation import LOCK_TOOLS, Situation
from wizard.plan.advice.shells import line, shell_in
from wizard.versions import parse


def name_of(requirement: str) -> str:
    """The package that a requirement is about: numpy for "numpy<2"."""
    return re.split(r"[^\w.-]", requirement, maxsplit=1)[0].lower().replace("_", "-")


def keeps_lock_file(situation: Situation) -> bool:
    return situation.tool in LOCK_TOOLS


def install(situation: Situation, requirements: Sequence[str]) -> list[str]:
    """Install packages, or change them to versions that meet the requirements."""
    if keeps_lock_file(situation):
        verb = "install" if situation.tool == "pipenv" else "add"
        return [line(shell_in(situation), LOCK_TOOLS[situation.tool], verb, *requirements)]
    if _conda_owns(situation, requirements):
        return [conda(situation, "install", *requirements)]
    return pip(situation, "install", *requirements)


def unlist(situation: Situation, name: str) -> list[str]:
    """Take a package out of the project's lock file, whose tool would otherwise install it again."""
    verb = "uninstall" if situation.tool == "pipenv" else "remove"
    return [line(shell_in(situation), LOCK_TOOLS[situation.tool], verb, name)] if keeps_lock_file(situation) else []


def uninstall(situation: Situation, names: Sequence[str]) -> list[str]:
    if _conda_owns(situation, names):
        return [conda(situation, "remove", *names)]
    return pip(situation, "uninstall", *names)


def restore(situation: Situation, requirements: Sequence[str]) -> list[str]:
    """Write these packages' files again, and touch no other package."""
    if _conda_owns(situation, requirements):
        return [conda(situation, "install", "--force-reinstall", *requirements)]
    return pip(situation, "install", "--force-reinstall", "--no-deps", *requirements)


def pip(situation: Situation, verb: str, *arguments: str) -> list[str]:
    """A pip command for the chosen Python: through uv for its users, and after ensurepip where pip is absent."""
    shell = shell_in(situation)
    environment = situation.environment
    if situation.tool in ("uv", "uv-project"):
        target = ("--python", environment.python) if environment else ()
        return [line(shell, "uv", "pip", verb, *target, *arguments)]
    answer = ("-y",) if verb == "uninstall" else ()
    command = line(shell, python_of(situation), "-m", "pip", verb, *answer, *arguments)
    if environment and "pip" not in environment.packages:
        return [line(shell, environment.python, "-m", "ensurepip"), command]
    return [command]


def conda(situation: Situation, verb: str, *arguments: str) -> str:
    target = ("-p", situation.environment.prefix) if situation.environment else ()
    return line(shell_in(situation), "conda", verb, *target, *arguments)


def python_of(situation: Situation) -> str:
    """The chosen interpreter; without a scan, the one that the user's terminal starts."""
    return situation.environment.python if situation.environment else situation.python_command


def overwritten_by_pip(situation: Situation, names: Sequence[str]) -> bool:
    """Whether pip has put another version over conda's. conda still has the old one on record, and changes nothing."""
    environment = situation.environment
    if environment is None:
        return False
    in_both = (name for name in names if name in environment.conda_packages and name in environment.all_packages)
    return any(_differ(environment.conda_packages[name], environment.all_packages[name]) for name in in_both)


def _differ(one: str, other: str) -> bool:
    return parse(one)[:2] != parse(other)[:2]


def _conda_owns(situation: Situation, requirements: Sequence[str]) -> bool:
    """Whether conda installed all of these. pip would leave conda's record of them wrong."""
    if situation.environment is None:
        is_only_a_wheel = any("[" in each or each.startswith("nvidia-") for each in requirements)
        return situation.tool == "conda" and not is_only_a_wheel
    if situation.tool != "conda":  # conda knows nothing of a TensorFlow from pip, and would not keep to its limits
        return False
    names = list(map(name_of, requirements))
    return set(names) <= situation.environment.conda_packages.keys() and not overwritten_by_pip(situation, names)
