"""The cures that are carried out as they stand: a package, a variable, a file's name, the driver."""

import ntpath
from collections.abc import Sequence

from wizard.catalog.builds import TENSORFLOW_PACKAGES, first_with_keras_3, may_be_later, newest_release
from wizard.catalog.cards import last_driver_branch
from wizard.catalog.downloads import DRIVER_PAGE
from wizard.catalog.names import companion_for, last_release_for
from wizard.diagnose import cures
from wizard.diagnose.cures import HERE, Action, Task
from wizard.diagnose.packages import needed_pins
from wizard.diagnose.situation import Situation
from wizard.i18n import N_, Text
from wizard.plan.advice import installers
from wizard.plan.advice.libraries import compiler_way
from wizard.plan.advice.releases import release_way
from wizard.plan.advice.shells import line, set_variable, shell_in
from wizard.plan.advice.tasks import addition_task, is_addition_refused, project_folder, repair_task, task_command
from wizard.plan.advice.way import ONLY_THIS_TERMINAL, PIP_REFUSES, Way
from wizard.versions import Version, parse, show

_VISIBLE = "CUDA_VISIBLE_DEVICES"
_ONLY_UBUNTU = Text(N_("That is for Ubuntu itself. Never type it in WSL2 or a container: they use the PC's driver."))
_ONLY_IN_WINDOWS = Text(
    N_("Install it in Windows, never inside WSL. To see the driver that you have, run: /usr/lib/wsl/lib/nvidia-smi")
)
_NUMBERED_LIKE_TENSORFLOW = ("tensorflow-estimator", "tensorflow-text", "tensorboard", "tf-keras")
_MAY_UPDATE_TENSORFLOW = Text(
    N_('The newest tf-keras updates TensorFlow too. To keep yours, name its release: "tf-keras==2.18.*" for 2.18.')
)
_FOR_THE_PROGRAM = Text(N_("Let the wizard set up an environment with TensorFlow and all that the program needs."))
_OF_TENSORFLOWS_FAMILY = ("tf-", "tensorflow-")


def actions_way(actions: Sequence[Action], situation: Situation) -> Way:
    """The way that carries the actions out in turn."""
    if _is_refused_for_program(actions, situation):
        task = Task("project", project=project_folder(situation))
        return Way(task=task, words=_FOR_THE_PROGRAM, cautions=(PIP_REFUSES,), by_hand_fails=True)
    ways = [_way(action, situation) for action in actions]
    # An addition is only one step, and a button must do them all.
    tasks = (way.task for way in ways if way.task and (way.task.kind != "add" or len(ways) == 1))
    return Way(
        commands=tuple(command for way in ways for command in way.commands),
        task=next(tasks, None),
        words=next((way.words for way in ways if way.words), None),
        installs=tuple(requirement for way in ways for requirement in way.installs),
        cautions=tuple(dict.fromkeys(caution for way in ways for caution in way.cautions)),
    )


def _is_refused_for_program(actions: Sequence[Action], situation: Situation) -> bool:
    """Whether a program that was run needs packages in a Python that takes none."""
    refuses = situation.environment is not None and situation.environment.refuses_pip
    return refuses and bool(situation.program) and any(each.kind in ("install", "companion") for each in actions)


def _way(action: Action, situation: Situation) -> Way:
    shell = shell_in(situation)
    match action.kind, action.arguments:
        case "install", names:
            requirements = _with_needed_pins([_matched(each, situation) for each in names], situation)
            cautions = (_MAY_UPDATE_TENSORFLOW,) if "tf-keras" in requirements else ()
            return _installed(requirements, situation)._replace(cautions=cautions)
        case "add", (name,) if last := _outlived(name, situation):
            return _last_release_with(name, last, situation)
        case "companion", (name,) if (situation.release or situation.python) and (last := _outlived(name, situation)):
            return _last_release_with(name, last, situation)
        case "add", names if installers.keeps_lock_file(situation):
            return _added_to_project(names, situation)
        case "add", names if is_addition_refused(situation, names):
            return Way(task=Task("project", project=project_folder(situation)), words=_FOR_THE_PROGRAM)
        case "add", names:
            return Way((task_command(Task("add", packages=names), situation),), addition_task(situation, names))
        case "companion", (name,):
            return _companion(name, situation)
        case "restore", requirements:
            return Way(tuple(installers.restore(situation, requirements)), installs=requirements)
        case "uninstall", names:
            return Way(tuple(installers.uninstall(situation, names)))
        case "variable", (name, value):
            return Way((set_variable(shell, name, _added(name, value, situation)),), cautions=(ONLY_THIS_TERMINAL,))
        case "typed", (anywhere, windows, linux):
            command = anywhere or (linux if shell == "bash" else windows)
            return Way((command,) if command else ())
        case "command", words:
            return Way((line(shell, *words),))
        case "rename", (path, new_name):
            return Way((_rename(path, new_name, situation),))
        case "compiler", ahead_of_path:
            return compiler_way(situation, bool(ahead_of_path))
        case "driver", _:
            return _driver(situation)
        case "unhide", _:
            return _unhide(situation)
        case "wizard", _ if action.task == "repair":
            return Way(task=repair_task(situation))
        case "wizard", (release, project):
            is_for_program = project == HERE or (action.task == "project" and not project)
            folder = project_folder(situation) if is_for_program else project
            return Way(task=Task(action.task, release, folder, action.packages, action.or_older))
    raise ValueError(f"{action} is not a plain action")


def _installed(requirements: tuple[str, ...], situation: Situation) -> Way:
    task = addition_task(situation, requirements)
    if task and _would_bring_second_tensorflow(requirements, situation):
        return Way((task_command(task, situation),), task, installs=requirements)
    return Way(tuple(installers.install(situation, requirements)), task, installs=requirements)


def _added_to_project(names: Sequence[str], situation: Situation) -> Way:
    """The way for a tool with a lock file, which would take a companion's newest version whatever the TensorFlow."""
    release = situation.release
    requirements = tuple((companion_for(name, release) if release else None) or name for name in names)
    words = Text(N_("Add this to your project: {requirements}."), requirements=", ".join(requirements))
    return _installed(requirements, situation)._replace(words=words)


def _would_bring_second_tensorflow(requirements: Sequence[str], situation: Situation) -> bool:
    """Companions ask for `tensorflow` by that name, so pip writes it over tensorflow-cpu or tensorflow-gpu."""
    has_other_name = situation.environment is not None and "tensorflow" not in situation.environment.all_packages
    return has_other_name and any(each.startswith(_OF_TENSORFLOWS_FAMILY) for each in requirements)


def _matched(requirement: str, situation: Situation) -> str:
    """The requirement, with tf-keras held to TensorFlow's release. The newest would upgrade TensorFlow itself."""
    if requirement == "tf-keras" and situation.release >= first_with_keras_3():
        return f"tf-keras=={show(situation.release)}.*"
    return requirement


def _with_needed_pins(requirements: Sequence[str], situation: Situation) -> tuple[str, ...]:
    """The requirements, with the limits that a TensorFlow among them needs although its metadata does not say so."""
    by_name = {installers.name_of(each): each for each in requirements}
    tensorflow = next((by_name[name] for name in TENSORFLOW_PACKAGES if name in by_name), None)
    if tensorflow is None or situation.tool == "conda":  # conda's builds have other limits
        return tuple(requirements)
    release = parse(tensorflow.partition("==")[2])[:2] or newest_release()
    return (*requirements, *(pin for name, pin in needed_pins(release).items() if name not in by_name))


def _outlived(name: str, situation: Situation) -> Version:
    """The last release that a companion was made for, unless this TensorFlow is known to be no later."""
    last = last_release_for(name)
    return last if may_be_later(last, situation.release, situation.python) else ()


def _last_release_with(name: str, last: Version, situation: Situation) -> Way:
    way = release_way(cures.new_environment(show(last), for_program=True, or_older=True), situation)
    ended = Text(N_("{name} has no version for a TensorFlow after {tensorflow}."), name=name, tensorflow=show(last))
    return way._replace(cautions=(ended, *way.cautions))


def _companion(name: str, situation: Situation) -> Way:
    """Install the version that the tables give for this release. Without one, the wizard looks it up by its date."""
    release = situation.release
    requirement = companion_for(name, release) if release else None
    if release and name in _NUMBERED_LIKE_TENSORFLOW:
        requirement = f"{name}=={show(release)}.*"
    if requirement:
        words = Text(N_("Install versions that fit: {requirements}."), requirements=requirement)
        return _installed((requirement,), situation)._replace(words=words)
    adding = task_command(Task("add", packages=(name,)), situation)
    return Way((*installers.uninstall(situation, [name]), adding))


def _added(name: str, value: str, situation: Situation) -> str:
    """The value to set. XLA_FLAGS is a list, whose present flags must stay unless it is to be emptied."""
    if name == "XLA_FLAGS" and value and situation.environment:
        return f"{situation.environment.xla_flags} {value}".strip()
    return value


def _rename(path: str, new_name: str, situation: Situation) -> str:
    shell = shell_in(situation)
    new_name = new_name or f"{ntpath.basename(path)}.old"  # ntpath splits at either kind of slash
    if shell == "powershell":
        return line(shell, "Rename-Item", "-LiteralPath", path, new_name)
    if shell == "cmd":
        return line(shell, "ren", path, new_name)
    folder, slash, _name = path.rpartition("/")
    as_root = ("sudo",) if path.startswith(("/usr/", "/lib", "/opt/")) else ()
    return line(shell, *as_root, "mv", "-n", path, folder + slash + new_name)


def _driver(situation: Situation) -> Way:
    """Install the driver on Ubuntu; elsewhere, open NVIDIA's page for it."""
    if situation.os == "wsl":
        return Way((f"explorer.exe {DRIVER_PAGE}",), cautions=() if situation.scan else (_ONLY_IN_WINDOWS,))
    if shell_in(situation) != "bash":
        return Way((f"start {DRIVER_PAGE}",))
    if situation.scan and "ubuntu" not in situation.scan.system.name.lower():
        return Way((f"xdg-open {DRIVER_PAGE}",))
    branch = last_driver_branch(situation.capability)
    install = f"sudo apt install nvidia-driver-{branch}" if branch else "sudo ubuntu-drivers install"
    return Way(("sudo apt update", install), cautions=() if situation.scan else (_ONLY_UBUNTU,))


def _unhide(situation: Situation) -> Way:
    shell = shell_in(situation)
    environment = situation.environment
    in_terminal = situation.scan.system.variables.get(_VISIBLE) if situation.scan else None
    commands = []
    if environment and situation.in_conda and environment.visible_devices != in_terminal:
        commands.append(line(shell, "conda", "env", "config", "vars", "unset", "-p", environment.prefix, _VISIBLE))
    if shell != "bash":  # setx lasts, and the user's value beats the system's
        return Way((*commands, f"setx {_VISIBLE} 0", set_variable(shell, _VISIBLE, "0")))
    lasting = Text(N_("If it comes back in a new terminal, delete the line that sets it in ~/.bashrc or ~/.profile."))
    return Way((*commands, f"unset {_VISIBLE}"), cautions=(lasting,))
