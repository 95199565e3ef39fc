"""How to use an environment once it works."""

from dataclasses import replace

from wizard.catalog.builds import nearest_build, newest_release
from wizard.catalog.tf1_mode import STANDS_FOR
from wizard.diagnose.memory import memory_snippets
from wizard.diagnose.origin import is_in_tf1_mode
from wizard.i18n import N_, Text
from wizard.plan.folders import terminal_launcher
from wizard.plan.model import Instruction
from wizard.quoting import command_line, join
from wizard.snapshot import Environment, OsName, Snapshot
from wizard.versions import parse

_FIRST_SCRIPT_2 = """
with tf.device("{device}"):
    product = tf.matmul(tf.ones((1000, 1000)), tf.ones((1000, 1000)))
print("Computed on", product.device)"""
_FIRST_SCRIPT_1 = """
with tf.device("{device}"):
    product = tf.matmul(tf.random_normal((1000, 1000)), tf.random_normal((1000, 1000)))
print("Computed on {device}:", session.run(product).shape)"""


def activation_command(os: OsName, environment: Environment) -> str | None:
    """The command that switches a terminal to this environment; None for a Python that needs none."""
    if environment.kind == "private":
        return command_line(os, terminal_launcher(os, environment.prefix))
    if environment.kind == "conda":
        return command_line(os, "conda", "activate", environment.prefix)
    if environment.kind != "venv":
        return None
    if os == "windows":
        return command_line(os, join(os, environment.prefix, "Scripts", "activate.bat"))
    return command_line(os, "source", join(os, environment.prefix, "bin", "activate"))


def usage_instructions(snapshot: Snapshot, environment: Environment, on_gpu: bool) -> list[Instruction]:
    """How to use the environment from a terminal, in notebooks and in an editor, with a first script."""
    terminal = _in_terminal(snapshot.os, environment)
    if shell := paste_advice(snapshot):
        terminal = replace(terminal, text=Text("{step} {shell}", step=terminal.text, shell=shell))
    return [
        terminal,
        _in_notebooks(snapshot.os, environment),
        _in_editor(snapshot.os, environment),
        _first_script(environment, on_gpu),
    ]


def paste_advice(snapshot: Snapshot) -> Text | None:
    """Which terminal the commands are written for, where a user could take the wrong one."""
    if snapshot.distribution:
        return Text(N_("Commands go into {name}, which is in the Start menu."), name=snapshot.distribution)
    return Text(N_("Commands go into Command Prompt, not PowerShell.")) if snapshot.os == "windows" else None


def _in_terminal(os: OsName, environment: Environment) -> Instruction:
    command = activation_command(os, environment)
    if command is None:
        words = N_("In a terminal, run your programs like this.")
        command = command_line(os, environment.python, "my_script.py")
    elif environment.kind == "private" and os == "linux":
        words = N_("Open TensorFlow Terminal from your app menu, or run this.")
    elif environment.kind == "private":
        words = N_("Open TensorFlow Terminal from the Start menu, or run this.")
    else:
        words = N_("In a terminal, switch to this environment first.")
    return Instruction(Text(words), command=command)


def _in_notebooks(os: OsName, environment: Environment) -> Instruction:
    words = N_("For notebooks, start Jupyter from there.")
    command = command_line(os, environment.python, "-m", "jupyterlab")
    if "jupyterlab" not in environment.packages:
        install = command_line(os, environment.python, "-m", "pip", "install", "jupyterlab")
        if environment.kind == "venv" and "pip" not in environment.packages:  # uv puts none there
            install = command_line(os, "uv", "pip", "install", "--python", environment.python, "jupyterlab")
        command = f"{install} && {command}"
    elif environment.kind == "private":
        words = N_("For notebooks, open TensorFlow JupyterLab from the same menu. A first notebook waits there.")
    return Instruction(Text(words), command=command)


def _in_editor(os: OsName, environment: Environment) -> Instruction:
    if os == "wsl":
        words = N_(
            "In VS Code, install the WSL extension, run WSL: Connect to WSL, "
            "then give this path to Python: Select Interpreter."
        )
    else:
        words = N_("In VS Code (Python: Select Interpreter) or PyCharm (Add Interpreter), give this path.")
    return Instruction(Text(words), command=environment.python)


def _first_script(environment: Environment, on_gpu: bool) -> Instruction:
    release = parse(environment.tensorflow.version) if environment.tensorflow else newest_release()
    if is_in_tf1_mode(environment):
        release = STANDS_FOR
    growth = memory_snippets(release)[0].code
    template = _FIRST_SCRIPT_2 if nearest_build(release).eager else _FIRST_SCRIPT_1
    script = template.format(device="/GPU:0" if on_gpu else "/CPU:0")
    return Instruction(Text(N_("A first script.")), command=f"{growth}\n{script}")
