"""A command from a tutorial that fails before any TensorFlow has started, and what to type instead."""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wizard.catalog.names import package_with
from wizard.explain.matcher import Match, SearchedLog
from wizard.explain.notation import any_of
from wizard.i18n import N_, Text

_VARIABLES = (
    "PYTHONPATH", "LD_LIBRARY_PATH", "KERAS_BACKEND", "XLA_FLAGS",
    "TF_CPP_MIN_LOG_LEVEL", "TF_FORCE_GPU_ALLOW_GROWTH", "TF_USE_LEGACY_KERAS",
)  # fmt: skip
_CARD_VARIABLE = "CUDA_VISIBLE_DEVICES"
_SET_VARIABLE = N_(
    "That is how Linux sets a variable. On Windows, set it on a line of its own, and then run the rest.\n"
    'In Command Prompt: set "{name}={value}"\n'
    'In PowerShell: $env:{name}="{value}"'
)
_FOR_LINUX = N_(
    "That command is for Linux. If the README has no steps for Windows, set the project up in WSL2. "
    "Run this in its folder: tf-gpu-wizard setup --wsl --project .\n"
    "Or open a .sh file in Notepad, and type its python lines yourself."
)
_ACTIVATE = N_(
    "That is how Linux activates an environment. On Windows, leave out source, and write Scripts in place of bin, "
    "as in: venv\\Scripts\\activate\n"
    "For a conda environment, type: conda activate NAME"
)
_NO_CONDA = N_(
    "This terminal does not know conda. "
    "If you have installed it on Windows, open Anaconda Prompt from the Start menu.\n"
    "You can also do without conda. Run this in the project's folder: tf-gpu-wizard setup --project ."
)
_NO_GIT = N_(
    "Git is not installed. Install it, and then open a new terminal.\n"
    "On Windows: winget install --exact --id Git.Git\n"
    "On Ubuntu: sudo apt install git"
)
_NOT_IN_ENVIRONMENT = N_(
    "This terminal does not know {name}. Activate your TensorFlow environment, and try again. "
    "If that does not help, run there: tf-gpu-wizard add --python python {name}"
)
_IS_PYTHON = N_("That line is Python code. Put it in a .py file or a notebook, or start Python first by typing: python")

_ONLY_ON_LINUX = {
    _CARD_VARIABLE: Text(N_("That is how Linux chooses a card. With one card, leave it out, and start at python.")),
    "source": Text(_ACTIVATE),
    **dict.fromkeys(("bash", "sh", "sudo", "apt", "apt-get", "chmod", "make"), Text(_FOR_LINUX)),
}
_ON_ANY_SYSTEM = {
    "conda": Text(_NO_CONDA),
    "git": Text(_NO_GIT),
    **{name: Text(_NOT_IN_ENVIRONMENT, name=name) for name in ("jupyter", "tensorboard", "streamlit")},
    **dict.fromkeys(("import", "from"), Text(_IS_PYTHON)),
}
_BY_COMMAND = {name.lower(): advice for name, advice in (_ONLY_ON_LINUX | _ON_ANY_SYSTEM).items()}
_SETS_VARIABLE = ("export", *map(str.lower, _VARIABLES))
_COMMANDS = (*_BY_COMMAND, *_SETS_VARIABLE)
_ANY = any_of(*_COMMANDS)
_ANY_VARIABLE = any_of(_CARD_VARIABLE, *_VARIABLES)
_UNKNOWN_COMMAND = (
    # Command Prompt, in its commonest languages, and PowerShell 7.
    f"'{_ANY}' "
    + any_of(
        "is not recognized as", "は、", "不是内部", "不是內部", "은(는) 내부", "не является", "n'est pas reconnu",
        "no se reconoce", "não é reconhecido", "ist entweder",
    ),
    f"'{_ANY_VARIABLE}=…' is not recognized as",
    # Windows PowerShell ends with this line in every language, and many people copy only its first.
    f"ObjectNotFound: ({_ANY}{{:String|=}}",
    f"无法将'{_ANY}{{'|=}}",
    # bash, Ubuntu's helper and zsh.
    any_of(*_ON_ANY_SYSTEM) + ": command not found",
    f"Command '{any_of(*_ON_ANY_SYSTEM)}' not found",
    "command not found: " + any_of(*_ON_ANY_SYSTEM),
)  # fmt: skip
_ASSIGNMENT = re.compile(r"""\b([A-Z][A-Z\d_]{2,60})=(["']?)([\w./,=-]{1,200})\2(?=['\s]|:String)""", re.ASCII)
"""Only a value that means the same in every shell, since it goes into a command."""
_COMMAND_REACH = 300
_WORD = re.compile(r"[a-z_-]+")

_BY_MESSAGE = {
    _IS_PYTHON: ("The 'from' keyword is not supported in this version of the language",),
    _NO_GIT: ("Cannot find command 'git'",),
    N_(
        "PowerShell may not run scripts, so it cannot activate the environment. Use Command Prompt, or allow them "
        "in this window only: Set-ExecutionPolicy -Scope Process RemoteSigned"
    ): ("activate.ps1…{running scripts is disabled|about_Execution_Policies|禁止运行脚本|PSSecurityException}",),
    N_("Run conda init, and then close the terminal and open a new one."): (
        "Run 'conda init' before 'conda activate'",
        "Your shell has not been properly configured to use 'conda activate'",
    ),
    N_(
        "That file is not in the terminal's folder. Go to the project's folder with cd, and try again. "
        "A ZIP file must be unpacked first, and often holds a second folder of the same name."
    ): (
        "Could not open requirements file: [Errno 2]",
        "can't open file '….py': [Errno 2]",
        "{Neither 'setup.py' nor 'pyproject.toml' found|EnvironmentFileNotFound:}",
    ),
    N_("Windows PowerShell does not know &&. Run each part on a line of its own."): (
        "The token '&&' is not a valid statement separator",
        "'&&'……FullyQualifiedErrorId : InvalidEndOfLine",
    ),
    N_("That script was saved with Windows' line endings. To remove them, run: sed -i 's/\\r$//' FILE.sh"): (
        "^M: bad interpreter",
        "$'\\r': command not found",
        "env: '{bash|sh|python|python3}\\r': No such file",
    ),
    N_(
        "pip found no ready-made version of a package for this Python, and tried to compile one. For a TensorFlow "
        "project you seldom need a compiler. Run this in its folder: tf-gpu-wizard setup --project ."
    ): ("Microsoft Visual C++ {version} {or greater |}is required",),
    N_(
        "The list of packages was written by pip freeze in conda, and names folders that only its author's PC had. "
        "For a TensorFlow project, run this in its folder instead: tf-gpu-wizard setup --project ."
    ): ("Could not install packages due to an {OS|Environment}Error: [Errno 2] No such file or directory: '…work'",),
    N_(
        "Only Colab knows %tensorflow_version, so remove that line. "
        "If it asks for 1.x, run this in the notebook's folder: tf-gpu-wizard setup --tensorflow 1.15 --project ."
    ): ("Line magic function %tensorflow_version not found",),
}

_NOT_A_PACKAGE = ("No matching distribution found for {name}", "The '{name}' PyPI package is deprecated")
_TYPED_NAME = re.compile(r"(?:found\s+for\s+|The ')(\w+)(?![\w.=<>~-])")
_NAME_REACH = 4
_OTHER_NAME = N_("{module} is the name that you import. The package is called {name}, so install that instead.")
_PART_OF_PYTHON = N_(
    "{module} comes with Python, so pip has nothing to install. Leave it out of the command or the list.\n"
    "For a TensorFlow project, run this in its folder instead: tf-gpu-wizard setup --project ."
)

TERMINAL_PHRASES = (*_UNKNOWN_COMMAND, *(each for phrases in _BY_MESSAGE.values() for each in phrases), *_NOT_A_PACKAGE)


class FailedCommand(NamedTuple):
    advice: Text
    errors: Sequence[Match]


def failed_command(log: SearchedLog) -> FailedCommand | None:
    """Give the first such failure. The steps after it mostly fail because of it."""
    return min(_failures(log), key=lambda failure: failure.errors[0].start, default=None)


def _failures(log: SearchedLog) -> Iterator[FailedCommand]:
    for words, phrases in _BY_MESSAGE.items():
        if errors := log.find(phrases):
            yield FailedCommand(Text(words), errors)
    for error in log.find(_UNKNOWN_COMMAND)[:1]:
        start, end = log.span(error)
        unwrapped = log.text[start:end].lower().replace("\n", "")
        command = next((word for word in _WORD.findall(unwrapped) if word in _COMMANDS), None)
        if command in _SETS_VARIABLE:
            yield FailedCommand(_set_variable(command, log.text[max(0, start - _COMMAND_REACH) : end]), [error])
        elif command:
            yield FailedCommand(_BY_COMMAND[command], [error])
    for error in log.find(_NOT_A_PACKAGE)[:1]:
        start, end = log.span(error)
        if advice := _package_of_module(log.text[start : end + _NAME_REACH]):
            yield FailedCommand(advice, [error])


def _set_variable(command: str, typed: str) -> Text:
    """Give the advice with the user's own variable and value, as far as the log shows them."""
    for name, _quote, value in reversed(_ASSIGNMENT.findall(typed)):
        if command == name.lower() or (command == "export" and f"export {name}=" in typed):
            return Text(_SET_VARIABLE, name=name, value=value)
    return Text(_SET_VARIABLE, name="NAME" if command == "export" else command.upper(), value="VALUE")


def _package_of_module(message: str) -> Text | None:
    """Give the advice for an installer that was given a module's name, such as cv2."""
    typed = _TYPED_NAME.search(message)
    if typed is None:
        return None
    if typed[1] in sys.stdlib_module_names:
        return Text(_PART_OF_PYTHON, module=typed[1])
    package = package_with(typed[1])
    if package in (None, typed[1].lower().replace("_", "-")):
        return None
    return Text(_OTHER_NAME, module=typed[1], name=package)
