"""Commands as bash, Command Prompt and PowerShell each need them written."""

import re
import shlex

from wizard.diagnose.cures import Task
from wizard.diagnose.situation import Shell, Situation
from wizard.i18n import N_, Text, Words
from wizard.quoting import command_line

_PLAIN = re.compile(r"[A-Za-z0-9_.:/-]+")
_PLAIN_ON_WINDOWS = re.compile(r"[A-Za-z0-9_.:/\\-]+")
_SAFE_IN_DOUBLE_QUOTES = re.compile(r"(?:[\w .:/<>=~,*\[\]+()-]|!=)+")
"""Such a word means the same in all three shells, as most requirements do."""
_POWERSHELL_QUOTE = re.compile("['\u2018-\u201b]")  # it takes the typographic ones for quotes too


def shell_in(situation: Situation) -> Shell:
    """The shell to write for: the user's own, unless the finding is about another system."""
    if situation.os == "windows":
        return "powershell" if situation.shell == "powershell" else "cmd"
    if situation.os is None:
        return situation.shell or "bash"
    return "bash"


def is_typed_outside_wsl(task: Task | None, situation: Situation) -> bool:
    """Whether a wizard in Windows is to make an environment in WSL.

    Other tasks are about the Python that WSL's own terminal has activated, and so are typed there.
    """
    is_new = task is not None and task.kind in ("new", "wsl", "project", "processor", "tf1-mode")
    return is_new and situation.os == "wsl" and situation.shell in ("cmd", "powershell")


def line(shell: Shell, program: str, *arguments: str) -> str:
    """One command, with each word quoted where the shell needs it."""
    words = [quoted(shell, word) for word in (program, *arguments)]
    if shell == "powershell" and words[0] != program:  # a quoted word alone would only be printed
        words.insert(0, "&")
    return " ".join(words)


def quoted(shell: Shell, word: str) -> str:
    if (_PLAIN if shell == "bash" else _PLAIN_ON_WINDOWS).fullmatch(word):
        return word
    if _SAFE_IN_DOUBLE_QUOTES.fullmatch(word):
        return f'"{word}"'
    if shell == "powershell":
        return _powershell_string(word)
    return shlex.quote(word) if shell == "bash" else command_line("windows", word)


def set_variable(shell: Shell, name: str, value: str) -> str:
    """The command that sets an environment variable in this terminal."""
    if shell == "powershell":
        return f"$env:{name} = {_powershell_string(value)}"
    if shell == "cmd":
        return line(shell, "set", f"{name}={value}")
    return f"export {name}={quoted(shell, value)}"


def terminal_name(situation: Situation, for_wizard: bool, task: Task | None = None) -> Words:
    """Say where to type, for a user who could take the wrong terminal."""
    is_for_windows = for_wizard and is_typed_outside_wsl(task, situation)
    if situation.scan is None and not is_for_windows:
        return Text(N_("In the terminal where you run your program"))
    distribution = situation.scan.distribution if situation.scan else None
    if distribution and not for_wizard:
        return Text(N_("In {terminal}"), terminal=distribution)
    if situation.os != "windows" and not (distribution or is_for_windows):
        return ""
    name = "PowerShell" if situation.shell == "powershell" else Text(N_("Command Prompt"))
    return Text(N_("In {terminal}"), terminal=name)


def _powershell_string(text: str) -> str:
    return "'" + _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", text) + "'"
