"""The Set up page, which shows set-up's flow and makes its moves when the user presses the button."""

import contextlib
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QFileDialog

from wizard.diagnose.wsl import best_distribution
from wizard.errors import InputError
from wizard.i18n import Words, _
from wizard.installed_files import EnvironmentSpec
from wizard.plan.job import Job
from wizard.setup.flow import Phase, SetupFlow, new_environment
from wizard.setup.imports import earlier_release_advice
from wizard.setup.offline_folder import folder_beside
from wizard.setup.preflight import absolute_folder
from wizard.setup.progress import Progress
from wizard.snapshot import Snapshot, Wsl
from wizard.ui.classroom import can_use_classroom, from_classroom, from_network
from wizard.ui.disk_gauge import DiskGauge
from wizard.ui.pages.page import Action, Page
from wizard.ui.planner import Planner
from wizard.ui.session import Session
from wizard.ui.widgets.basics import Box, Card, Item, Label, beside, button, row
from wizard.ui.widgets.cards import CardPicker
from wizard.ui.widgets.consent import FolderField, caution_rows, job_card, licence_row
from wizard.ui.widgets.milestones import Milestones
from wizard.ui.widgets.mirror import MirrorRow
from wizard.ui.widgets.status import StatusMark
from wizard.ui.widgets.work import WorkPanel

_MEASURED_BY_DISK = ("python", "packages")
"""These stages share one estimate, since the job's size is that of both."""


class SetupPage(Page):
    """Shows the job for consent, and then the work. Success leads straight on to the live test."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.flow: SetupFlow | None = None
        self._offline_folder = folder_beside(session.host)
        self._could_not_plan = False
        self._goes_on_after_scan = False
        self._planner = Planner(session)
        self._is_outdated = False
        """Whether the job on show is about to be replaced, so that the user cannot agree to it yet."""
        self.work = WorkPanel(session)
        self._gauge = DiskGauge(session, self.work.show_estimate)
        self.folder = FolderField("tf-gpu", self._apply_choices)
        self.extras = QCheckBox(_("With JupyterLab, pandas, matplotlib and scikit-learn"))
        self.card = CardPicker(self._apply_choices)
        self._choices = Card(self.folder, self.card, self.extras, spacing=8, padding=14)
        self._milestones = Milestones()
        self._plan = Box(spacing=6)
        self._outcome = Box()
        self.add(self.work, self._outcome, self._milestones, self._choices, self._plan)
        self.extras.clicked.connect(lambda: self._apply_choices())
        self.work.changed.connect(self._update)
        self.work.changed.connect(self._gauge.stop)
        self.destroyed.connect(self._planner.forget)  # a new language or theme makes the page anew
        self.work.progressed.connect(self._follow_progress)
        self.work.clock.ticked.connect(self._gauge.measure)

    @property
    def job(self) -> Job | None:
        return self.flow.job if self.flow else None

    @property
    def holds_the_user(self) -> bool:
        return self.work.busy

    def enter(self) -> None:
        self.resume()
        if self.flow and self.session.agreed and self.flow.takes_one_click:
            self._carry_out()

    def resume(self) -> None:
        route = self.session.route
        if route is None or route.job is None:
            return
        self.work.reset()
        self._outcome.replace()
        self._could_not_plan = False
        self._is_outdated = False
        self._goes_on_after_scan = False
        self._planner.forget()
        flow = SetupFlow(route).with_offline_folder(self._offline_folder)
        self._show(flow)
        if flow.phase is Phase.NEEDS_WSL:
            best = best_distribution(Wsl(distributions=self.session.distributions))
            self.session.switch_to(best.name if best else flow.job.distribution)
        elif not self.session.agreed:  # a remedy's job is carried out just as its button described it
            self._replan(flow)

    def refresh(self) -> None:
        snapshot = self.session.snapshot
        if self.flow is None or snapshot is None:
            return
        if not self.session.scanning:
            is_inside_wsl = self.flow.phase is Phase.NEEDS_WSL and snapshot.distribution
            if is_inside_wsl and not self._could_not_plan and not self._is_outdated:
                self._replan(self.flow)
            if self._goes_on_after_scan:
                self._goes_on_after_scan = False
                if snapshot.selected == self.flow.job.python:
                    self.go.emit("verify")
                    return
        flow = self.flow
        is_working = self._is_working(flow)
        is_open = flow.phase in (Phase.NEEDS_LOOK_UP, Phase.READY) and not is_working and not self._could_not_plan
        self._choices.setEnabled(not self._is_outdated and not self.work.busy)
        self._plan.setEnabled(not self._is_outdated and not self.work.busy)
        self.head(*self._heading(flow))
        self._milestones.setVisible(bool(flow.stages) and (is_working or flow.phase is Phase.DONE))
        self._choices.setVisible(is_open and flow.job.kind == "private")
        self._plan.setVisible(is_open)

    def primary(self) -> Action:
        flow = self.flow
        if flow is None:
            return Action(_("Install"), None)
        if self._could_not_plan:
            return Action(_("Try again"), self._start_again)
        if flow.phase is Phase.NEEDS_WSL:
            return Action(_("Install"), None) if self._is_starting_wsl() else Action(_("Try again"), self._start_again)
        if flow.phase is Phase.NEEDS_LOOK_UP:
            return self._move(_("Look up the exact versions"), self._look_up)
        if flow.phase is Phase.READY:
            return self._move(_button_text(flow), self._consent)
        if flow.undeclared_packages:
            text = _("Add {list}").format(list=", ".join(flow.undeclared_packages))
            return Action(text, self._add_undeclared if self._has_scanned(flow.job.python) else None)
        if flow.adds_packages:
            return self.run_again(flow.job.python) or self.going(_("Back to my environments"), "welcome")
        return Action(_("Run the live test"), None if self.session.scanning else self._go_to_live_test)

    def secondary(self) -> Action | None:
        if not self.work.busy:
            return None
        return Action(_("Cancel"), None if self.work.cancelling else self.work.cancel)

    def _move(self, text: str, run: Callable[[], None]) -> Action:
        """The button for the flow's next move."""
        if self.work.busy or self._is_outdated:
            return Action(text, None)
        return Action(_("Try again") if self.work.failed else text, partial(self._apply_choices, run))

    def _start_again(self) -> None:
        self.resume()
        self._update()

    def _replan(self, flow: SetupFlow) -> None:
        """Plan the job from the latest scan, and from the classroom folder if that can supply it."""
        snapshot = self.session.snapshot
        folder = self._offline_folder
        assert snapshot

        def plan() -> SetupFlow:
            fresh = flow.replanned(snapshot)
            if folder and can_use_classroom(fresh):
                with contextlib.suppress(InputError):  # it lacks this project, which the network then supplies
                    return from_classroom(fresh, snapshot, folder)
            return fresh

        def refuse(message: str) -> None:
            self._could_not_plan = True
            self._refuse(message)

        self._is_outdated = True
        self._planner.start(plan, self._take_plan, refuse)

    def _take_plan(self, flow: SetupFlow) -> None:
        self._is_outdated = False
        self._show(flow)
        self._update()

    def _refuse(self, message: str) -> None:
        self._is_outdated = False
        self.work.refuse(message)
        self._update()

    def _apply_choices(self, then: Callable[[], None] = lambda: None) -> None:
        """Plan for the choices as they now stand on the page. `then` follows, if the folder will do."""
        flow = self.flow
        snapshot = self.session.snapshot
        if flow is None or snapshot is None or self._is_outdated or self.work.busy:
            return
        if self._choices.isHidden():
            then()
            return

        def done(chosen: SetupFlow) -> None:
            if chosen is not flow and self.session.route and self.session.route.key == "private":
                self.session.take_route(chosen.route)  # so that a new language or a restart keeps the choices
            self._take_plan(chosen)
            if self.is_current:
                then()

        target = self.session.target
        choices = (self.folder.edit.text(), self.extras.isChecked())
        card = self.card.uuid

        def plan() -> SetupFlow:
            return flow.with_choices(target, snapshot, *choices).with_card(snapshot, card)

        self._planner.start(plan, done, self._refuse)

    def _look_up(self) -> None:
        assert self.flow
        self.work.start(self.flow.look_up, self._show)

    def _consent(self) -> None:
        assert self.flow
        if self.flow.phase is Phase.READY:  # another folder may need another look-up
            self._carry_out()

    def _carry_out(self) -> None:
        assert self.flow
        self._milestones.begin(self.flow.stages)
        self.verticalScrollBar().setValue(0)
        self.work.start(self.flow.carry_out, self._succeed)

    def _follow_progress(self, progress: Progress) -> None:
        assert self.flow
        self._milestones.mark(progress)
        if progress.fraction:  # the stage goes on, and measures itself
            return
        if progress.stage not in _MEASURED_BY_DISK:
            self._gauge.stop()
            self.work.clock.begin_stage()
        elif not self._gauge.is_running:
            self._gauge.start(self.flow.job)
            self.work.clock.begin_stage()

    def _succeed(self, flow: SetupFlow) -> None:
        self.flow = flow
        self._milestones.complete()
        has_stepped_back = self.session.route is not None and self.session.route.target.build != flow.job.build
        if flow.job.distribution or has_stepped_back:  # the first plan is out of date
            self.session.route = flow.route
        if flow.failed_imports:
            advice = earlier_release_advice(flow.job, flow.failed_imports)
            failures = caution_rows([*(each.text for each in flow.failed_imports), *filter(None, [advice])])
            self._outcome.replace(Card(Label(_("Some packages do not work"), "heading"), *failures))
        if flow.failed_imports or flow.adds_packages:
            self.session.rescan(flow.job.python)
        else:
            self._go_to_live_test()

    def _add_undeclared(self) -> None:
        assert self.flow
        assert self.session.snapshot
        self.follow(self.flow.adding_undeclared(self.session.snapshot))

    def _has_scanned(self, python: str) -> bool:
        snapshot = self.session.snapshot
        return not self.session.scanning and snapshot is not None and snapshot.selected == python

    def _go_to_live_test(self) -> None:
        """Choose the job's Python. `refresh` moves on once the scan of it is there."""
        assert self.flow
        self._goes_on_after_scan = True
        self.session.rescan(self.flow.job.python)
        self.actions_changed.emit()

    def _keep_apart(self) -> None:
        """Leave this environment alone, since its repair would break other packages."""
        assert self.flow
        assert self.session.snapshot
        self.follow(new_environment(self.session.snapshot, EnvironmentSpec(tensorflow=self.flow.job.build.name)))

    def _choose_offline_folder(self) -> None:
        chosen = QFileDialog.getExistingDirectory(self, _("Choose the folder that was downloaded for a classroom"))
        if chosen:
            folder = absolute_folder(self.session.host, chosen)
            self._change_source(partial(from_classroom, folder=folder))

    def _use_network(self) -> None:
        self._change_source(from_network)

    def _change_source(self, change: Callable[[SetupFlow, Snapshot], SetupFlow]) -> None:
        assert self.flow
        assert self.session.snapshot

        def done(flow: SetupFlow) -> None:
            self._offline_folder = flow.options.offline
            self.work.reset()
            self._take_plan(flow)

        self._is_outdated = True
        self.actions_changed.emit()
        self._planner.start(partial(change, self.flow, self.session.snapshot), done, self._refuse)

    def _update(self) -> None:
        self.refresh()
        self.actions_changed.emit()

    def _is_starting_wsl(self) -> bool:
        return self.session.scanning or self._is_outdated

    def _is_working(self, flow: SetupFlow) -> bool:
        return flow.phase is Phase.READY and self.work.busy

    def _heading(self, flow: SetupFlow) -> tuple[Words, Words]:
        """The page's title, and the line under it."""
        job = flow.job
        if flow.phase is Phase.NEEDS_WSL and not self._could_not_plan:
            title = _("Starting WSL2…") if self._is_starting_wsl() else _("WSL2 did not start")
            return title, _("Nothing changes yet.")
        if flow.phase is Phase.NOTHING_TO_DO:
            return _("Nothing is left to do"), job.prefix
        if flow.phase is Phase.DONE:
            return _("Set-up has finished"), job.prefix
        if job.kind == "settings":
            return _("Save the setting"), job.prefix
        if flow.adds_packages:
            return _("Add packages"), job.prefix
        is_new = job.kind == "private"
        if self._is_working(flow):
            title = _("Setting up TensorFlow {tensorflow}") if is_new else _("Repairing TensorFlow {tensorflow}")
            lead = _("You can use the PC meanwhile, and it stays awake. The live test follows by itself.")
        elif is_new:
            title = _("Ready to set up TensorFlow {tensorflow}")
            lead = _("Your other programs stay as they are, and Undo takes all of it back.")
        else:
            title = _("Repair TensorFlow {tensorflow}")
            lead = job.prefix
        return title.format(tensorflow=job.build.name), lead

    def _show(self, flow: SetupFlow) -> None:
        """Make this the page's flow, and draw its job."""
        self.flow = flow
        job = flow.job
        self.folder.edit.setText(job.prefix)
        self.folder.browse_button.setVisible(job.distribution is None)  # it shows Windows' folders
        self.extras.setChecked(job.extras)
        if self.session.snapshot:
            self.card.show_route(self.session.snapshot, flow.route)
        notes: list[Item] = []
        if flow.phase is Phase.NEEDS_LOOK_UP:
            notes.append(beside(StatusMark("info", size=18), Label(_(flow.look_up_notice))))
        elif job.under_nvidia_licence:
            notes.append(licence_row())
        if job.breaks and not flow.adds_packages:
            notes.append(row(button(_("Set up a separate environment instead"), self._keep_apart, "fix"), None))
        needs_network = job.size.download or flow.phase is Phase.NEEDS_LOOK_UP
        if needs_network and flow.options.offline is None:
            notes.append(MirrorRow(self.session.host))
        if can_use_classroom(flow):
            notes.append(self._source_row(flow.options.offline))
        self._plan.replace(job_card(job, is_offline=flow.options.offline is not None), Box(*notes, spacing=0))

    def _source_row(self, offline_folder: str | None) -> Item:
        if offline_folder is None:
            choose = button(_("Use a classroom folder…"), self._choose_offline_folder, "link")
            return row(Label(_("No network on this PC?"), "muted"), choose)
        download = button(_("Download instead"), self._use_network, "link")
        return row(Label(_("The files come from {path}").format(path=offline_folder), "muted"), download)


def _button_text(flow: SetupFlow) -> str:
    if flow.job.kind == "settings":
        return _("Save the setting")
    return _("Repair") if flow.job.kind == "repair" and not flow.adds_packages else _("Install")
