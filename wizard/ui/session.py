"""What the pages share: the latest scan, the chosen route and the live run."""

from __future__ import annotations

import time
from collections import deque
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from wizard.errors import InputError
from wizard.host.distributions import Distributions
from wizard.ui.worker import Worker

if TYPE_CHECKING:
    from wizard.diagnose.findings import Finding
    from wizard.host.base import Host
    from wizard.installed_files import EnvironmentSpec
    from wizard.plan.model import Route
    from wizard.plan.remedies import Remedy
    from wizard.report.redaction import Redactor
    from wizard.setup.listing import Listed
    from wizard.snapshot import Distribution, Snapshot
    from wizard.ui.navigation import PageKey
    from wizard.ui.tasks import Survey
    from wizard.ui.wishes import Outlook, Wish
    from wizard.verify.results import Verification


class FailedRun(NamedTuple):
    """How a program was started, to do the same again once its fault is mended."""

    path: str
    folder: str
    arguments: str


class Session(QObject):
    """The window's state. It outlives the pages, which are made anew for another language or theme."""

    scanned = Signal()
    wish_changed = Signal()
    project_read = Signal()
    verification_changed = Signal()
    logged = Signal(str)
    refused = Signal(str)
    crashed = Signal(object)

    def __init__(self, host: Host, parent: QObject) -> None:
        super().__init__(parent)
        self.host = host
        self.target = host
        """What the snapshot describes: this PC, or one of its WSL distributions."""
        self.distributions: tuple[Distribution, ...] = ()
        self._machines = Distributions(host)
        self.snapshot: Snapshot | None = None
        self.findings: list[Finding] = []
        self.fixes: dict[Finding, Remedy] = {}
        self.routes: list[Route] = []
        self.environments: list[Listed] = []
        """Those that the wizard made, and the others that have TensorFlow."""
        self.wish: Wish | None = None
        """The project or version that the user wants to run; None to just get started."""
        self.outlook: Outlook | None = None
        """The ways to the wish, once a scan has planned them."""
        self.route: Route | None = None
        self.choices: EnvironmentSpec | None = None
        self.agreed = False
        """Whether the button that chose the route said all that its job does, so that it needs no second consent."""
        self.unfinished: Route | None = None
        """The route that the user was on when the wizard was last closed."""
        self.verification: Verification | None = None
        self.phase_started = 0.0
        """When the live test or its benchmark began, by time.monotonic."""
        self.log: deque[str] = deque(maxlen=5000)
        self.failed_run: FailedRun | None = None
        self.pasted_log = ""
        self.pasted_findings: tuple[Finding, ...] = ()
        self.errors: deque[BaseException] = deque(maxlen=5)
        """The wizard's own, for the support report."""
        self._scanner = Worker(self)
        self._reader = Worker(self)
        self._verifier = Worker(self)
        self._workers: list[Worker] = []
        self._python: str | None = None
        self._heading_for: str | None = None
        self._next_scan: tuple[str | None, str | None] | None = None
        """The distribution and the Python that were asked for during a scan."""

    @property
    def scanning(self) -> bool:
        return self._scanner.busy

    @property
    def reading(self) -> bool:
        """Whether a project is being read."""
        return self._reader.busy

    @property
    def planning(self) -> bool:
        """Whether the ways to the user's wish are not known yet."""
        return self.reading or (self.wish is not None and self.outlook is None)

    @property
    def verifying(self) -> bool:
        return self._verifier.busy

    @property
    def cancelling(self) -> bool:
        return self.verifying and self._verifier.cancel.is_set()

    def redactor(self) -> Redactor:
        from wizard.report.identity import identity_of
        from wizard.report.redaction import Redactor

        return Redactor(identity_of(self.host, self.target))

    def running_target(self) -> Host:
        """The target, started again if WSL has stopped it. That can take long, so call it off the UI thread."""
        return self._machines.host_of(self.target.distribution)

    def new_worker(self) -> Worker:
        """A worker that is stopped when the window closes."""
        worker = Worker(self)
        self._workers.append(worker)
        return worker

    def take_route(
        self, route: Route, choices: EnvironmentSpec | None = None, agreed: bool = False, is_resumable: bool = True
    ) -> None:
        """Make this the user's route. A resumable one is offered again if the wizard is closed before its end."""
        from wizard.setup.bookmark import save_bookmark

        self.route = route
        self.choices = choices
        self.unfinished = None
        self.agreed = agreed
        if is_resumable and self.target is self.host:
            save_bookmark(self.host, route)  # a few bytes, and two threads would race for the file

    def take_fix(self, remedy: Remedy) -> PageKey:
        """Take the route of a finding's button, and give its first page. That page still asks before any change."""
        route = remedy.route
        if route.job and route.job.kind in ("cudnn", "path"):  # the guide's step has the button for these
            self.take_route(replace(route, job=None))
            return "steps"
        if not route.job and not route.steps:
            return "verify"
        self.take_route(route, remedy.choices, is_resumable=remedy.is_resumable)
        return "steps" if route.steps else "setup"

    def want_version(self, version: str) -> None:
        from wizard.ui.wishes import Wish

        self._want(Wish(version))

    def read_project(self, path: str, tensorflow: str | None = None, or_older: bool = False) -> None:
        """Read a project, which then becomes the wish.

        `tensorflow` outranks what its files say, unless `or_older` is set and they need an older one.
        """

        def work() -> Wish:
            from wizard.ui.wishes import read_wish

            return read_wish(path, tensorflow, or_older)

        def done(wish: Wish) -> None:
            self._want(wish)
            self.project_read.emit()

        def failed(error: Exception) -> None:
            self.wish_changed.emit()
            self._report(error)

        if not self.reading:
            self._reader.start(work, done, failed)
            self.wish_changed.emit()

    def forget_wish(self) -> None:
        self.wish = None
        self.outlook = None

    def leave_wsl(self) -> None:
        """Make this PC the target again, if a distribution is or is about to be."""
        if self.target is not self.host or (self.scanning and self._heading_for):
            self.switch_to(None)

    def forget_route(self) -> None:
        self.unfinished = None
        self.rescan()

    def rescan(self, python: str | None = None) -> None:
        """Scan again, and choose this Python; with none, keep the present choice."""
        if python or not (self.scanning and self._next_scan):
            self._look(self._heading_for if self.scanning else self.target.distribution, python)

    def switch_to(self, distribution: str | None) -> None:
        """Start that WSL distribution and scan it; None is Windows itself."""
        self._look(distribution, None)

    def choose_python(self, distribution: str | None, python: str) -> None:
        """Scan this Python, which may be on another machine than the present target."""
        self._look(distribution, python)

    def _want(self, wish: Wish) -> None:
        self.wish = wish
        self.failed_run = None
        self.outlook = None
        self.rescan()
        self.wish_changed.emit()

    def _look(self, distribution: str | None, python: str | None) -> None:
        self._heading_for = distribution
        if self.scanning:
            self._next_scan = (distribution, python)
            return
        kept = self._python if distribution == self.target.distribution else None
        is_first = self.snapshot is None
        wish = self.wish if self.outlook is None else None  # planning a project reads it, too slow for every scan

        def work() -> Survey:
            from wizard.ui.tasks import survey

            return survey(self.host, self._machines.host_of(distribution), python, kept, is_first, wish)

        self._scanner.start(work, self._take_scan, self._scan_failed)

    def start_verification(self) -> None:
        from wizard.ui.tasks import live_test
        from wizard.verify.results import Verification

        snapshot = self.snapshot
        worker = self._verifier
        if snapshot is None or self.verifying:
            return
        self.log.clear()
        self.verification = None
        on_update = worker.relay(self._take_verification)
        on_log = worker.relay(self._take_log)

        def work() -> Verification:
            target = self.running_target()
            return live_test(self.host, target, snapshot.selected, self.route, on_update, on_log, worker.cancel)

        worker.start(work, self._take_verification, self._verification_failed)
        self._take_verification(Verification())

    def cancel_verification(self) -> None:
        if self.verifying:
            self._verifier.cancel.set()
            self.verification_changed.emit()

    def close(self) -> None:
        self._scanner.close()
        self._reader.close()
        for worker in (self._verifier, *self._workers):
            worker.close(wait=8)
        self._machines.close()

    def _take_scan(self, result: Survey) -> None:
        self.target = result.target
        self.snapshot = result.snapshot
        self.findings = result.findings
        self.fixes = result.fixes or {}
        self.routes = result.routes
        self._take_environments(result)
        if result.outlook and result.outlook.wish is self.wish:  # the user may have chosen anew during the scan
            self.outlook = result.outlook
        if self.snapshot.wsl:
            self.distributions = self.snapshot.wsl.distributions
        self.unfinished = self.unfinished or result.unfinished
        self._python = self.snapshot.selected
        self._after_scan()

    def _take_environments(self, result: Survey) -> None:
        """Keep the list of the whole PC. A scan inside WSL only says more about those that are there."""
        listed = list(result.environments)
        if distribution := result.target.distribution:
            listed += [each for each in self.environments if each.distribution != distribution]
        # A scan lists the chosen Python first, and this order must not change with the choice.
        self.environments = sorted(listed, key=lambda each: (not each.is_wizards, each.prefix))

    def _scan_failed(self, error: Exception) -> None:
        if self.outlook is None and not self._next_scan:
            self.forget_wish()  # or the pages would wait for its plan for ever
        self._after_scan()
        self._report(error)

    def _after_scan(self) -> None:
        if self._next_scan:
            distribution, python = self._next_scan
            self._next_scan = None
            self._look(distribution, python)
        self.scanned.emit()

    def _take_verification(self, state: Verification) -> None:
        if self.verification is None or self.verification.phase != state.phase:
            self.phase_started = time.monotonic()
        self.verification = state
        self.verification_changed.emit()

    def _take_log(self, line: str) -> None:
        self.log.append(line)
        self.logged.emit(line)

    def _verification_failed(self, error: Exception) -> None:
        from wizard.verify.results import Verification

        self._take_verification(Verification(phase="cancelled"))
        self._report(error)

    def _report(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.refused.emit(str(error))
        else:
            self.crashed.emit(error)
