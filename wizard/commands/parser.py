"""The commands and their options."""

import argparse
from typing import TYPE_CHECKING

from wizard import APP_NAME, __version__
from wizard.commands.system_names import system_named
from wizard.i18n import LANGUAGES, _

if TYPE_CHECKING:
    Commands = argparse._SubParsersAction[argparse.ArgumentParser]


def build_parser() -> argparse.ArgumentParser:
    """The parser, with its help in the present language."""
    parser = argparse.ArgumentParser(
        prog="tf-gpu-wizard",
        description=_("Gets TensorFlow onto an NVIDIA card. With no command, it opens the window."),
        epilog=_("Exit status: 0 no error found, 1 an error found, 2 bad usage or unreadable input."),
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"{APP_NAME} {__version__}")
    parser.add_argument("--lang", choices=LANGUAGES, help=_("the language; by default, the system's"))
    commands = parser.add_subparsers(dest="command", title=_("commands"), metavar="COMMAND")
    looking = (_check, _list, _compat, _needs, _verify, _run, _explain, _report)
    for add in (*looking, _setup, _add, _export, _download, _undo):
        add(commands)
    return parser


def _check(commands: "Commands") -> None:
    check = _command(commands, "check", _("scan this PC and say what does not fit"))
    source = check.add_mutually_exclusive_group()
    source.add_argument("--python", metavar="PATH", help=_python_help())
    source.add_argument("--from", dest="report", metavar="REPORT", help=_("diagnose a saved report instead"))
    _add_wsl(check)
    _add_json(check)


def _list(commands: "Commands") -> None:
    listing = _command(commands, "list", _("show every environment, with its TensorFlow and its verdict"))
    _add_wsl(listing)
    _add_json(listing)


def _compat(commands: "Commands") -> None:
    summary = _("judge quoted versions; leave out what is not known, and give none for what is absent")
    compat = _command(commands, "compat", summary)
    compat.add_argument("--os", required=True, choices=("windows", "linux", "wsl"), type=system_named)
    compat.add_argument("--gpu", metavar="NAME|CAPABILITY", help=_('such as "RTX 3060" or 8.6'))
    for name in ("driver", "cuda", "cudnn", "python", "tensorflow", "numpy"):
        compat.add_argument(f"--{name}", metavar="V")
    _add_json(compat)


def _needs(commands: "Commands") -> None:
    needs = _command(commands, "needs", _("say what a project or a TensorFlow version needs, and how best to run it"))
    needs.add_argument("path", nargs="?", metavar="PATH", help=_("the project's folder, or one of its files"))
    needs.add_argument("--tensorflow", metavar="V", help=_("the version that you want, such as 2.4"))
    needs.add_argument("--os", choices=("windows", "linux", "wsl"), type=system_named, help=_("plan for another PC"))
    needs.add_argument("--gpu", metavar="NAME|CAPABILITY", help=_('such as "RTX 3060" or 8.6'))
    needs.add_argument("--driver", metavar="V")
    _add_json(needs)


def _verify(commands: "Commands") -> None:
    verify = _command(commands, "verify", _("run TensorFlow on the card, then time it against the processor"))
    verify.add_argument("--python", metavar="PATH", help=_python_help())
    verify.add_argument("--chart", metavar="PNG", help=_("save the benchmark's chart"))
    verify.add_argument(
        "--save-setting",
        action="store_true",
        help=_("if the card works only with a setting changed, keep that setting in the environment"),
    )
    _add_wsl(verify)
    _add_json(verify)


def _run(commands: "Commands") -> None:
    run = _command(commands, "run", _("run your script or notebook, then say whether it used the card"))
    run.epilog = _("Exit status: the program's own, or 2 if it could not be started.")
    run.add_argument("--python", metavar="PATH", help=_python_help())
    _add_wsl(run)
    # As one remainder, so that argparse leaves the program's own options and its "--" alone.
    run.add_argument("program", nargs=argparse.REMAINDER, metavar="SCRIPT [ARGS]", help=_("a .py or .ipynb file"))


def _explain(commands: "Commands") -> None:
    explain = _command(commands, "explain", _("give the cause of an error log, from its text alone"))
    explain.add_argument("file", nargs="?", metavar="FILE", help=_("the log; standard input by default"))
    _add_json(explain)


def _report(commands: "Commands") -> None:
    report = _command(commands, "report", _("write the support report"))
    report.add_argument("zip", metavar="ZIP", help=_("where to save it"))
    report.add_argument("--python", metavar="PATH", help=_python_help())
    _add_wsl(report)


def _setup(commands: "Commands") -> None:
    setup = _command(commands, "setup", _("set up a private environment, or repair one, and test it"))
    setup.epilog = _("Exit status: 0 the card computed, 1 it is installed but the card did not, 2 it was not set up.")
    setup.add_argument("--dir", metavar="DIR", help=_("where the new environment goes"))
    setup.add_argument(
        "--recipe", metavar="NAME", help=_("set up this recipe, not the one that the wizard would choose")
    )
    setup.add_argument("--tensorflow", metavar="VERSION", help=_("set up this version of TensorFlow, such as 2.4"))
    setup.add_argument("--project", metavar="PATH", help=_("set up what this project's folder or file needs"))
    setup.add_argument(
        "--or-older", action="store_true", help=_("take an older TensorFlow if the project's files need one")
    )
    setup.add_argument(
        "--with-requirements",
        action="store_true",
        help=_("as --project . if a list of packages in this folder names TensorFlow"),
    )
    setup.add_argument(
        "--add", nargs="+", action="extend", metavar="PACKAGE", help=_("set it up with these packages, such as rasa")
    )
    setup.add_argument("--lock", metavar="FILE", help=_("set up exactly what this file from export lists"))
    setup.add_argument("--cpu", action="store_true", help=_("set it up for the processor, without NVIDIA's files"))
    _add_tf1_mode(setup)
    route = setup.add_mutually_exclusive_group()
    route.add_argument("--repair", metavar="PYTHON", help=_("repair this Python's environment instead"))
    route.add_argument(
        "--cudnn",
        nargs="?",
        const="",
        metavar="ARCHIVE",
        help=_("only install cuDNN, from NVIDIA or from this archive"),
    )
    route.add_argument("--fix-path", action="store_true", help=_("only put your CUDA and cuDNN on your PATH"))
    setup.add_argument("--python", metavar="PATH", help=_("the Python that --cudnn or --fix-path is for"))
    setup.add_argument("--offline", metavar="DIR", help=_("use no network, but a folder that download has filled"))
    setup.add_argument(
        "--no-extras", action="store_true", help=_("leave out JupyterLab, pandas, matplotlib and scikit-learn")
    )
    setup.add_argument("--cache", metavar="DIR", help=_("keep the downloads in this folder, for next time"))
    setup.add_argument("--dry-run", action="store_true", help=_("show the plan and change nothing"))
    _add_sources(setup)
    _add_yes(setup)
    _add_wsl(setup)


def _add(commands: "Commands") -> None:
    add = _command(commands, "add", _("add packages to an environment, in versions that fit its TensorFlow"))
    add.add_argument("packages", nargs="+", metavar="PACKAGE", help=_('such as opencv-python or "tqdm>=4"'))
    add.add_argument("--python", metavar="PATH", help=_python_help())
    add.add_argument("--cache", metavar="DIR", help=_("keep the downloads in this folder, for next time"))
    _add_index(add)
    _add_yes(add)
    _add_wsl(add)


def _export(commands: "Commands") -> None:
    export = _command(commands, "export", _("write a lock file, from which another PC sets up the same environment"))
    export.add_argument("file", metavar="FILE", help=_("where to save it"))
    export.add_argument("--python", metavar="PATH", help=_python_help())
    _add_index(export)
    _add_wsl(export)


def _download(commands: "Commands") -> None:
    download = _command(commands, "download", _("fetch everything that setup --offline needs on Windows"))
    download.add_argument("dir", metavar="DIR", help=_("where to put it"))
    download.add_argument("--tensorflow", metavar="VERSION", help=_("fetch this version of TensorFlow, such as 2.4"))
    download.add_argument("--project", metavar="PATH", help=_("fetch what this project's folder or file needs"))
    download.add_argument("--cpu", action="store_true", help=_("with --project: for the processor, on any PC"))
    _add_tf1_mode(download)
    _add_sources(download)


def _add_tf1_mode(command: argparse.ArgumentParser) -> None:
    words = _("with --project: run its TensorFlow 1 code on a new card, as it is")
    command.add_argument("--tf1-mode", action="store_true", help=words)


def _undo(commands: "Commands") -> None:
    undo = _command(commands, "undo", _("take back what the wizard changed"))
    undo.add_argument("--dir", metavar="DIR", help=_("only in this environment or folder"))
    undo.add_argument(
        "--keep-environments",
        action="store_true",
        help=_("take back settings and repairs, but keep the private environments"),
    )
    undo.add_argument("--store", action="store_true", help=_("only empty the shared store"))
    undo.add_argument(
        "--forget", action="store_true", help=_("give up on changes whose folder or record is gone for good")
    )
    _add_wsl(undo)
    _add_yes(undo)


def _command(commands: "Commands", name: str, summary: str) -> argparse.ArgumentParser:
    return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)


def _python_help() -> str:
    return _("the interpreter, or its environment's folder")


def _add_sources(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--tested-libraries", action="store_true", help=_("with conda-forge's CUDA 11.2 and cuDNN 8.1, for Windows")
    )
    _add_index(command)
    command.add_argument("--channel", metavar="URL", help=_("a mirror of conda-forge; default for none"))


def _add_index(command: argparse.ArgumentParser) -> None:
    command.add_argument("--index-url", metavar="URL", help=_("a mirror of the Python package index; default for none"))


def _add_wsl(command: argparse.ArgumentParser) -> None:
    command.add_argument("--wsl", action="store_true", help=_("work inside WSL2, from Windows"))
    command.add_argument("--distribution", metavar="NAME", help=_("the WSL distribution to use"))


def _add_json(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help=_("print one JSON object and nothing else"))


def _add_yes(command: argparse.ArgumentParser) -> None:
    command.add_argument("--yes", action="store_true", help=_("go on without asking"))
