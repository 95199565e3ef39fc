"""What a first fix does, as data. wizard/plan/advice turns it into commands for one user's Python, tool and shell.

A Cause lists its actions as `cure=(...)`. Their arguments are templates, filled from the same values as its words.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

ActionKind = Literal[
    "fit", "libraries", "compiler", "reinstall", "release", "new-environment",
    "into-sight", "install", "restore", "uninstall", "variable", "typed", "command", "rename", "driver", "unhide",
    "wizard", "companion", "rewrite", "add",
]  # fmt: skip
TaskKind = Literal[
    "repair", "new", "wsl", "project", "fix-path", "cudnn", "guide", "check", "verify", "save-setting", "next-try",
    "processor", "add", "tf1-mode",
]  # fmt: skip
HERE = "."
"""Stands for the program's folder where that is not known. A command is typed in it, and a button asks for it."""


@dataclass(frozen=True)
class Action:
    """One part of a cure. Make it with a function below."""

    kind: ActionKind
    arguments: tuple[str, ...] = ()
    task: TaskKind = "check"
    """Only for the kind "wizard"."""
    for_program: bool = False
    """Only for a change of release."""
    or_older: bool = False
    """The release is only the newest that will do, so the program's project may ask for an older one."""
    may_be_listed: bool = False
    """A requirements file may have asked for it, though the log does not show one."""
    packages: tuple[str, ...] = ()
    """What the user was installing, which a new environment must hold too."""

    def filled(self, values: dict[str, object]) -> "Action":
        """The action with the values in its arguments. One that is left out, such as a project, counts as empty."""
        known: dict[str, object] = defaultdict(str, values)
        arguments = tuple(each.format_map(known) for each in self.arguments)
        return replace(self, arguments=arguments, packages=tuple(each.format_map(known) for each in self.packages))

    def with_packages(self, *requirements: str) -> "Action":
        return replace(self, packages=requirements)


Cure = tuple[Action, ...]


# These change TensorFlow's environment as a whole. Those of all the errors are merged, so that one fix does the job.


def fit(*requirements: str) -> Action:
    """Make NumPy, protobuf and Keras fit the installed TensorFlow, and meet these requirements, if any are known."""
    return Action("fit", requirements)


def libraries(cuda: str = "", cudnn: str = "") -> Action:
    """Give the installed TensorFlow its CUDA and cuDNN. The arguments are what a log asks for, such as 11.x."""
    return Action("libraries", (cuda, cudnn))


def into_sight() -> Action:
    """Have TensorFlow find all of the right libraries that are on the disk already."""
    return Action("into-sight")


def rewrite(name: str) -> Action:
    """Write a package's files again before fit(), which changes nothing where the versions agree."""
    return Action("rewrite", (name,))


def reinstall() -> Action:
    """Remove every TensorFlow package, and install the same version again."""
    return Action("reinstall")


def release(version: str = "", for_program: bool = False, or_older: bool = False) -> Action:
    """Change to this TensorFlow with its libraries; by default, to the best that the PC and the project allow.

    `for_program` says that the user's program asks for it, so a new environment needs that program's packages too.
    """
    return Action("release", (version,), for_program=for_program, or_older=or_older)


def new_environment(version: str = "", for_program: bool = False, or_older: bool = False) -> Action:
    """Like release(), where this Python cannot hold it."""
    return Action("new-environment", (version,), for_program=for_program, or_older=or_older)


# These are carried out as they stand, in order.


def install(*requirements: str) -> Action:
    """Install packages. A bare tf-keras is matched to the release of TensorFlow, where that is known."""
    return Action("install", requirements)


def companion(name: str) -> Action:
    """Replace a package with the version of it that goes with the installed TensorFlow."""
    return Action("companion", (name,))


def add(name: str, *others: str) -> Action:
    """Have the wizard install packages that are absent. It finds the versions of the installed TensorFlow's day."""
    return Action("add", (name, *others))


def restore(*requirements: str) -> Action:
    """Write the files of packages again, and change no other package."""
    return Action("restore", requirements)


def uninstall(*names: str) -> Action:
    return Action("uninstall", names)


def variable(name: str, value: str) -> Action:
    """Set an environment variable in the user's terminal."""
    return Action("variable", (name, value))


def typed(anywhere: str = "", *, windows: str = "", linux: str = "") -> Action:
    """Type a fixed command. It is not quoted, so it must hold no value from a log or a scan."""
    return Action("typed", (anywhere, windows, linux))


def command(*words: str) -> Action:
    """Type a command that is the same in every shell. Each word is quoted, so it may hold any value."""
    return Action("command", words)


def compiler(ahead_of_path: bool = False) -> Action:
    """Give XLA its ptxas and libdevice. With `ahead_of_path`, they take the place of a ptxas that is on PATH."""
    return Action("compiler", ("PATH",) if ahead_of_path else ())


def rename(path: str, new_name: str = "") -> Action:
    """Give a file or folder another name, in the same folder; by default, its own with .old added."""
    return Action("rename", (path, new_name))


def driver() -> Action:
    """Install the newest NVIDIA driver for the card."""
    return Action("driver")


def unhide() -> Action:
    """Remove the CUDA_VISIBLE_DEVICES that hides the card."""
    return Action("unhide")


def wizard(task: TaskKind, release: str = "", project: str = "", or_older: bool = False) -> Action:
    """Have the wizard do a Task. After other actions, it is the alternative to typing those."""
    return Action("wizard", (release, project), task, or_older=or_older)


@dataclass(frozen=True)
class Task:
    """Something that the wizard can do, by a button or by one of its commands."""

    kind: TaskKind
    release: str = ""
    """For a new environment: its TensorFlow, such as 2.10. Empty leaves the choice to set-up."""
    project: str = ""
    """For a new environment: the file or folder whose packages it gets too."""
    packages: tuple[str, ...] = ()
    """The requirements to add, or for a new environment to hold."""
    or_older: bool = False
    """Whether the release gives way to a project that allows only older ones."""
    with_requirements: bool = False
    """Whether the folder in which its command is typed counts as the project, if a list there names TensorFlow."""
