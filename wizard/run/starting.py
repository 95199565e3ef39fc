"""The command and the variables with which the user's program starts."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wizard.bundled import PACKAGE_FOLDER
from wizard.errors import InputError
from wizard.host.base import Host
from wizard.host.program import Program, Streams
from wizard.i18n import _
from wizard.quoting import own_command
from wizard.run.packaged import module_of
from wizard.run.reports import REPORTS_VARIABLE
from wizard.verify.launcher import Launcher

_CHILD_FOLDER = os.path.join(PACKAGE_FOLDER, "run", "child")


@dataclass(frozen=True)
class Request:
    """What to run. Its paths are those of the machine that the wizard runs on."""

    script: str
    arguments: Sequence[str] = ()
    folder: str | None = None
    """The working folder; None for the wizard's own."""
    defaults: Mapping[str, str] = field(default_factory=dict)
    """Variables for the program, which give way to the user's own."""


class IPythonNeeded(InputError):
    """A notebook has a line that only IPython can run, and the chosen Python lacks that."""


def require_program(path: str) -> None:
    """Raise InputError unless this is a file that can be read."""
    if os.path.isdir(path):
        raise InputError(_("{path} is a folder. Give a file's name.").format(path=path))
    if not os.path.exists(path):
        raise InputError(_("The file {path} does not exist.").format(path=path))
    if not os.access(path, os.R_OK):
        raise InputError(_("You may not read {path}.").format(path=path))


def path_on(target: Host, path: str) -> str:
    """The target's name for a file of the machine that the wizard runs on. On that machine it stays as it was typed."""
    return target.reach(os.path.abspath(path)) if target.distribution else path


def start(local: Host, launcher: Launcher, request: Request, streams: Streams, scratch: str) -> Program:
    """Start the program with the watcher in it, which reports to the folder `scratch`. Raises InputError."""
    target = launcher.disk.host
    environ = {**request.defaults, **launcher.activated_environ, REPORTS_VARIABLE: target.reach(scratch)}
    search_path = [target.reach(_CHILD_FOLDER), environ.get("PYTHONPATH")]
    environ["PYTHONPATH"] = target.path.pathsep.join(filter(None, search_path))
    script = path_on(target, request.script)
    try:
        if script.lower().endswith(".ipynb"):
            environ.setdefault("MPLBACKEND", "Agg")  # or plt.show() would open a window, and wait there
            cells_file = _write_cells(request.script, launcher, scratch)
            words = [target.reach(os.path.join(_CHILD_FOLDER, "wizard_notebook.py")), target.reach(cells_file)]
        elif module := module_of(request.script):
            environ["PYTHONPATH"] += target.path.pathsep + path_on(target, module.root)
            words = [f"-m{module.name}"]
        else:
            words = [os.path.join(os.curdir, script) if script.startswith("-") else script]
        command = launcher.python_command(*words, *request.arguments)
        if target.distribution is None:
            return Program(command, environ, request.folder, streams, REPORTS_VARIABLE)
        from wizard.host.wsl.program import WslProgram

        folder = path_on(target, request.folder or os.curdir)
        return WslProgram(local, target, command, environ, folder, streams, REPORTS_VARIABLE)
    except OSError as error:
        raise InputError(_("Python did not start: {reason}").format(reason=error)) from None


def _write_cells(path: str, launcher: Launcher, scratch: str) -> str:
    """Write a notebook's code for child/wizard_notebook.py, and give that file's path."""
    from wizard.run.notebook import read_cells

    cells = read_cells(path)
    with_magic = next((cell for cell in cells if cell.magic), None)
    if with_magic and "ipython" not in launcher.environment.all_packages:
        host = launcher.disk.host
        words: tuple[str, ...] = ("add", "--python", launcher.environment.python, "ipython")
        if launcher.environment.tensorflow is None:  # `add` would refuse this Python
            words = ("setup", "--project", os.path.abspath(path))
        command = own_command(host.os, host.distribution, *words)
        message = _("Cell {number} needs IPython for this line: {line}\nRemove the line, or run: {command}")
        raise IPythonNeeded(message.format(number=with_magic.number, line=with_magic.magic, command=command))
    notebook = {
        "path": path_on(launcher.disk.host, path),
        "needs_ipython": with_magic is not None,
        "cells": [[cell.number, cell.source] for cell in cells],
    }
    cells_file = os.path.join(scratch, "cells.json")
    with open(cells_file, "w", encoding="utf-8") as file:
        json.dump(notebook, file)
    return cells_file
