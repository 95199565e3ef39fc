"""The `run` command: the user's program with its own streams and exit status, and then the verdict on stderr."""

import contextlib
import importlib
import os
import signal
import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Iterator

from wizard.errors import InputError, complain
from wizard.host.base import Host
from wizard.host.program import Streams
from wizard.i18n import _
from wizard.printable import printable
from wizard.run.choice import choose_environment
from wizard.run.runner import Outcome, Run
from wizard.run.starting import Request, path_on, require_program
from wizard.snapshot import Environment

_STDOUT = 1
_STDERR = 2
_SECONDS_TO_TIDY_UP = 10
"""How long a program may take after Ctrl+C, to save its work for example."""
_SECONDS_WITHOUT_TERMINAL = 2  # there the signal may have reached only the wizard, and nobody presses twice
_ENDING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


def run(options: Namespace, host: Host) -> int:
    """Run the program, and give its exit status."""
    words = options.program[1:] if options.program[:1] == ["--"] else options.program
    if not words:
        raise InputError(_("Name the script or notebook to run, as in: tf-gpu-wizard run train.py"))
    request = Request(words[0], words[1:], defaults=_defaults())
    require_program(request.script)
    with _target(options, host) as target:
        environment = choose_environment(target, path_on(target, request.script), options.python)
        with _caught_signals() as signals, Run(host, target, environment, request, _streams()) as running:
            outcome = _watch(running, signals)
        with contextlib.suppress(OSError):  # standard error has been closed, and the exit status still counts
            _tell(_verdict_lines(outcome, environment))
            if outcome.needs_explaining:
                from wizard.commands.run_trouble import trouble_lines

                _tell(trouble_lines(outcome, target, environment, request.script))
    if signals and outcome.exit_code < 0:
        return 128 + signals[0]
    return _exit_status(outcome.exit_code)


def _target(options: Namespace, host: Host) -> contextlib.AbstractContextManager[Host]:
    """The machine to run on. Choosing a distribution needs the rules, which are slow to import."""
    if not options.wsl and options.distribution is None:
        return contextlib.nullcontext(host)
    from wizard.commands.target import target_of

    return target_of(options, host)


def _streams() -> Streams:
    """The wizard's own streams, with a copy kept of standard error.

    Where both lead to one place, they share one pipe or terminal on the way, which keeps their lines in order.
    Windows has no such terminal to offer, so there a console's standard output is left alone.
    """
    is_terminal = os.isatty(_STDERR)
    if sys.platform == "win32":
        return Streams(_write_error, merged=False, attached=True)
    merged = os.path.sameopenfile(_STDOUT, _STDERR)
    return Streams(_write_error, merged, terminal=_STDERR if is_terminal else None, attached=True)


def _defaults() -> dict[str, str]:
    """A Windows console shows every character, but Python writes to the pipe before it in the system's code page."""
    on_console = sys.platform == "win32" and os.isatty(_STDOUT) and os.isatty(_STDERR)
    return {"PYTHONIOENCODING": "utf-8"} if on_console else {}


def _write_error(data: bytes) -> None:
    if sys.platform == "win32":
        sys.stderr.buffer.write(data)  # which takes UTF-8 to a console
        sys.stderr.buffer.flush()
    else:
        # Not through sys.stderr: this thread may outlive the command, and Python cannot exit while it holds that lock.
        while data:
            data = data[os.write(_STDERR, data) :]


@contextlib.contextmanager
def _caught_signals() -> Iterator[list[int]]:
    """Collect the signals that would end the wizard. One that is ignored, as under nohup, stays ignored."""
    caught: list[int] = []
    numbers = (getattr(signal, name) for name in _ENDING_SIGNALS if hasattr(signal, name))
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    before = {each: signal.signal(each, lambda number, _frame: caught.append(number)) for each in heeded}
    try:
        yield caught
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _watch(running: Run, signals: list[int]) -> Outcome:
    """Watch it to its end. The terminal gives Ctrl+C to the program too, which then has a while to end by itself."""
    deadline = None
    while True:
        outcome = running.watch(interrupted=lambda: bool(signals))
        if running.usage.sought and not outcome:
            # TensorFlow takes seconds to load, on one core. So the rules load beside it, and not after the program.
            importlib.import_module("wizard.commands.run_trouble")
        if signals and deadline is None:
            has_terminal = any(map(os.isatty, (0, _STDOUT, _STDERR)))
            deadline = time.monotonic() + (_SECONDS_TO_TIDY_UP if has_terminal else _SECONDS_WITHOUT_TERMINAL)
        if deadline and (outcome or signals != [signal.SIGINT] or time.monotonic() > deadline):
            running.stop()
        if outcome:
            return outcome


def _verdict_lines(outcome: Outcome, environment: Environment) -> Iterator[str]:
    yield ""
    yield "--- tf-gpu-wizard ---"
    yield from map(str, filter(None, (outcome.ending, outcome.verdict.headline)))
    yield from (f"    {line}" for line in outcome.figures)
    yield "    " + _("Python: {path}").format(path=environment.python)
    # After a failure, the first thing to do is its fix.
    if outcome.verdict.advice and (not outcome.failed or outcome.verdict.kind == "unknown"):
        yield f"  -> {outcome.verdict.advice}"


def _tell(lines: Iterable[str]) -> None:
    for line in lines:
        complain(printable(line))


def _exit_status(code: int) -> int:
    """The status to exit with: a signal as a shell reports it, and Windows' codes as the signed number they are."""
    if code < 0:
        return 128 - code
    return code - (1 << 32) if code >= 1 << 31 else code
