"""Commands for the user to paste: into Command Prompt on Windows, or a shell on Linux. The wizard runs none of them."""

import ntpath
import posixpath
import re
import shlex

from wizard.snapshot import OsName

EDIT_VARIABLES = "rundll32 sysdm.cpl,EditEnvironmentVariables"


def command_line(os: OsName, *words: str) -> str:
    """The words as one command, each quoted as that system's shell needs."""
    if os != "windows":
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"[A-Za-z0-9_.:\\/-]+", word) else _quoted(word) for word in words)


def own_command(os: OsName, distribution: str | None, *words: str) -> str:
    """A tf-gpu-wizard command about a machine. For a distribution that is reached from Windows, it is typed there."""
    if distribution:
        return command_line("windows", "tf-gpu-wizard", *words, "--distribution", distribution)
    return command_line(os, "tf-gpu-wizard", *words)


def join(os: OsName, *parts: str) -> str:
    """A path in that system's style, which need not be the style of the one that the wizard runs on."""
    return ntpath.join(*parts) if os == "windows" else posixpath.join(*parts)


def register_folder(folder: str, name: str) -> str:
    """The command that adds a folder to ldconfig, which unlike LD_LIBRARY_PATH reaches every program."""
    return f"echo {shlex.quote(folder)} | sudo tee -a /etc/ld.so.conf.d/{name}.conf && sudo ldconfig"


def _quoted(word: str) -> str:
    # Command Prompt expands %NAME% even inside quotes.
    return '"' + word.replace('"', "").replace("%", '"^%"') + '"'
