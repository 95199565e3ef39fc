"""One run of the user's program: it is started, watched until it ends, and judged."""

import os
import shutil
import signal
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass

from wizard.host.base import Host
from wizard.host.program import Streams
from wizard.i18n import N_, Text
from wizard.run.history import History, Loads, Point
from wizard.run.last_error import last_error
from wizard.run.missing_file import note_on_missing_file
from wizard.run.reports import Usage, collect
from wizard.run.starting import Request, start
from wizard.run.transcript import Transcript
from wizard.run.verdict import CardLoad, Verdict, figures, is_crash, judge
from wizard.run.working_folder import BetterFolder, better_folder
from wizard.snapshot import Environment
from wizard.verify.launcher import Launcher
from wizard.verify.sensor_feed import Reading, SensorFeed

_INTERVAL = 0.25


@dataclass(frozen=True)
class Outcome:
    """How a run ended."""

    exit_code: int
    """Negative for a signal."""
    stopped: bool
    """Whether the user ended it."""
    usage: Usage
    verdict: Verdict
    figures: tuple[Text, ...]
    output: str
    """The start and the end of what it printed."""
    out_of_ram: bool = False
    """Whether the system killed a process for lack of memory while it ran."""
    better_folder: BetterFolder | None = None
    """Where it failed for a file that it would have found from another working folder."""
    missing_file: Text | None = None
    """Where it failed for a file that the project seems to have under another path, the words that say so."""

    @property
    def failed(self) -> bool:
        return self.exit_code != 0 and not self.stopped

    @property
    def survived_error(self) -> bool:
        """Whether it printed an error and ran on until it was stopped, as a web app does when a request fails."""
        return self.stopped and last_error(self.output) is not None

    @property
    def lacked_card(self) -> bool:
        """Whether TensorFlow was imported and gave no sign of having a card."""
        return self.verdict.kind in ("no-card", "not-started")

    @property
    def needs_explaining(self) -> bool:
        """Whether a scan of the PC could add anything to the verdict."""
        return self.failed or self.lacked_card or self.survived_error

    @property
    def ending(self) -> Text | None:
        """A sentence on how it ended, unless that was in the ordinary way."""
        if self.stopped:
            return Text(N_("The program was stopped."))
        if self.exit_code < 0 and -self.exit_code in tuple(signal.Signals):  # Windows has a signal numbered 0
            return Text(N_("The program was ended abruptly ({code})."), code=signal.Signals(-self.exit_code).name)
        if self.exit_code > 0 and is_crash(self.exit_code):
            return Text(N_("The program was ended abruptly ({code})."), code=f"0x{self.exit_code:08X}")
        return Text(N_("The program failed with exit status {code}."), code=self.exit_code) if self.failed else None


class Run:
    """A program that has been started. Call `watch` until it gives an Outcome, inside a with-block."""

    def __init__(self, local: Host, target: Host, environment: Environment, request: Request, streams: Streams) -> None:
        """`target` has the environment. It is the machine that the wizard runs on, `local`, or a WSL distribution."""
        self.usage = Usage()
        self.history = History()
        self._target = target
        self._request = request
        self._load = CardLoad(Loads(), Loads())
        self._transcript = Transcript()
        self._sink = streams.sink
        self._stopped = False
        self._outcome: Outcome | None = None
        self._kills_before = _kills_for_memory(target)
        self._started = time.monotonic()
        launcher = Launcher(target, environment)
        self._scratch = tempfile.mkdtemp(prefix="tf-gpu-wizard-run-")
        try:
            self._program = start(local, launcher, request, streams._replace(sink=self._take_output), self._scratch)
        except BaseException:
            shutil.rmtree(self._scratch, ignore_errors=True)
            raise
        self._sensors = SensorFeed(target, launcher.activated_environ)

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_error: object) -> None:
        if self._outcome is None:
            self.stop()
            self._program.finish()
        self._sensors.stop()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def watch(self, interrupted: Callable[[], bool] = lambda: False) -> Outcome | None:
        """Wait a moment, and take the measurements that have come. Gives the outcome once the program has ended.

        `interrupted` says whether the user has asked the program to end, so that its end is no failure.
        """
        exit_code = self._program.wait(_INTERVAL)
        self._stopped = self._stopped or interrupted()
        collect(self._scratch, self.usage)
        self._measure()
        if exit_code is not None:
            self._program.finish()
            self._outcome = self._conclude(exit_code)
        return self._outcome

    def type(self, text: str) -> None:
        """Give the program input."""
        self._program.type(text.encode("utf-8", "replace"))

    def stop(self) -> None:
        """End the program and everything that it started."""
        self._stopped = True
        self._program.stop()

    def _take_output(self, data: bytes) -> None:
        self._transcript.add(data)
        self._sink(data)

    def _measure(self) -> None:
        point = Point(time.monotonic() - self._started, tensorflow_memory=self.usage.current)
        has_card = bool(self.usage.opened or self.usage.peak)
        loads = self._load.during if has_card else self._load.before
        for card in filter(None, map(self._own_card, self._sensors.readings())):
            loads.add(card["load"])
            point = point._replace(load=card["load"], card_memory=card.get("memory_used"))
        self.history.add(point)

    def _own_card(self, cards: list[Reading]) -> Reading | None:
        """The busiest of the cards that the program has opened; until it has, the busiest of all."""
        if self.usage.opened and len(cards) > 1:
            cards = [card for card in cards if card["bus_id"] in self.usage.opened]
        return max(cards, key=lambda card: card["load"] or 0, default=None)

    def _conclude(self, exit_code: int) -> Outcome:
        output = self._transcript.text()
        script = self._request.script
        folder = self._request.folder or os.curdir
        better = better_folder(output, script, folder) if exit_code else None
        is_worth_a_search = exit_code != 0 and not self._stopped and better is None
        return Outcome(
            exit_code=exit_code,
            stopped=self._stopped,
            usage=self.usage,
            verdict=judge(self.usage, self._load, exit_code, self._stopped),
            figures=tuple(figures(self.usage, self._load)),
            output=output,
            out_of_ram=_kills_for_memory(self._target) != self._kills_before,
            better_folder=better,
            missing_file=note_on_missing_file(output, script, folder) if is_worth_a_search else None,
        )


def _kills_for_memory(host: Host) -> str | None:
    """Linux's count of the processes that it has killed for lack of memory."""
    lines = host.read_text("/proc/vmstat").splitlines() if host.os != "windows" else []
    return next((line for line in lines if line.startswith("oom_kill ")), None)
