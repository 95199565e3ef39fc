"""The dialog's work, which runs off the UI thread."""

import os
import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from wizard.diagnose.situation import situation_of
from wizard.host.base import Host
from wizard.host.program import Streams
from wizard.plan.advice import advise
from wizard.plan.fixes import fix_for
from wizard.plan.remedies import Remedy
from wizard.run.arguments import split_arguments
from wizard.run.choice import choose_environment
from wizard.run.history import Point
from wizard.run.other_packages import PACKAGE_MISSING
from wizard.run.runner import Outcome, Run
from wizard.run.starting import Request, path_on, require_program
from wizard.run.trouble import Trouble, find_trouble
from wizard.scan import scan
from wizard.setup.wishes import project_route
from wizard.snapshot import Snapshot

# With no terminal, Python would hold its output back, and write it in the system's code page.
_FOR_THE_WINDOW = {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}


@dataclass(frozen=True)
class Wiring:
    """How a run and its dialog reach each other."""

    on_start: Callable[[str], None]
    """Gets the chosen Python."""
    on_output: Callable[[bytes], None]
    on_points: Callable[[list[Point]], None]
    stop: threading.Event
    typed: "queue.SimpleQueue[str]" = field(default_factory=queue.SimpleQueue)


class Answer(NamedTuple):
    """Why a run went wrong, and what the wizard can do about it."""

    trouble: Trouble
    remedy: Remedy | None


def run_program(
    local: Host,
    target: Host,
    path: str,
    python: str | None,
    usual: str | None,
    wiring: Wiring,
    folder: str = "",
    arguments: str = "",
) -> Outcome:
    """Run it in `folder`, or else in its own as a double-click would. Nothing that it starts outlives it."""
    words = split_arguments(arguments, path)
    require_program(path)
    environment = choose_environment(target, path_on(target, path), python, usual)
    wiring.on_start(environment.python)
    request = Request(path, words, folder or os.path.dirname(path), _FOR_THE_WINDOW)
    with Run(local, target, environment, request, Streams(wiring.on_output)) as run:
        outcome = None
        while outcome is None:
            if wiring.stop.is_set():
                run.stop()
            while not wiring.typed.empty():
                run.type(wiring.typed.get())
            outcome = run.watch()
            wiring.on_points(list(run.history.points))
        run.stop()
    return outcome


def explain_run(host: Host, python: str, outcome: Outcome, program: str = "") -> Answer:
    """Scan the PC, and explain the run with it."""
    snapshot = scan(host, python, program=program and path_on(host, program))
    return _answer(find_trouble(outcome, snapshot), snapshot, program)


def explain_lack_of_ipython(host: Host, python: str, notebook: str) -> Answer:
    """Scan the PC for the way to run a notebook that was refused for its magics."""
    snapshot = scan(host, python, program=path_on(host, notebook))
    finding = PACKAGE_MISSING(name="IPython", requirement="ipython")
    return _answer(Trouble((finding,)), snapshot, notebook)


def _answer(trouble: Trouble, snapshot: Snapshot, program: str) -> Answer:
    findings = tuple(advise(trouble.findings, replace(situation_of(snapshot), program=program)))
    offer = fix_for(snapshot, findings[0], project_route) if findings else None
    return Answer(replace(trouble, findings=findings), offer)
