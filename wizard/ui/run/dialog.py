"""The dialog that runs a program: its output on the left, and the card's plots and the verdict on the right."""

import os

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from wizard.errors import InputError
from wizard.i18n import _
from wizard.plan.remedies import Remedy
from wizard.run.runner import Outcome
from wizard.run.starting import IPythonNeeded
from wizard.ui.explain.advice import advice_items
from wizard.ui.navigation import PageKey
from wizard.ui.run.answer import answer_cards, notice_card
from wizard.ui.run.console import Console
from wizard.ui.run.plot import CardPlots
from wizard.ui.run.work import Answer, Wiring, explain_lack_of_ipython, explain_run, run_program
from wizard.ui.session import FailedRun, Session
from wizard.ui.widgets.basics import Box, button, column, row
from wizard.ui.widgets.dialog import Dialog
from wizard.ui.wishes import likeliest_python

_PLOTS_HEIGHT = 236
_PLOTS_STRETCH = 1000  # the space below them takes over only where they are hidden
_OUTPUT_SHARE = 6
_PLOTS_SHARE = 5
_FINDINGS_SHARE = 9  # their code to copy needs the width


class RunDialog(Dialog):
    """Starts the program at once. Closing it ends the program."""

    go = Signal(str)
    """To the wizard's page that carries out the remedy. The session has taken its route already."""

    def __init__(self, parent: QWidget, session: Session, path: str, python: str | None = None) -> None:
        super().__init__(parent, _("Run my program"))
        self.outcome: Outcome | None = None
        self._session = session
        self._worker = session.new_worker()
        self._path = os.path.abspath(path)
        self._python = python
        self._folder = ""
        self._answer: Answer | None = None
        self._was_refused = False
        self._is_following_remedy = False
        self.title.say(os.path.basename(path))
        self.console = Console()
        self.plots = CardPlots()
        self.plots.setMinimumHeight(_PLOTS_HEIGHT)
        self.entry = QLineEdit(placeholderText=_("If the program asks something, type here and press Enter"))
        self.entry.setAccessibleName(_("Input for the program"))
        self.entry.returnPressed.connect(self._send_input)
        self.arguments = QLineEdit(placeholderText=_("Arguments for the next run, such as --epochs 5"))
        self.arguments.setAccessibleName(_("Arguments for the program"))
        if session.failed_run and session.failed_run.path == self._path:
            self._folder = session.failed_run.folder
            self.arguments.setText(session.failed_run.arguments)
        self._cards = Box(spacing=8)
        self._stop = button(_("Stop"), self._request_stop)
        self._again = button(_("Run again"), self._start)
        self.arguments.returnPressed.connect(self._again.click)
        self._remedy = button("", self._take_remedy, "primary")
        self.lay_out(self._body(), self._stop, self._again, self._remedy)
        session.scanned.connect(self._follow_remedy)
        self.finished.connect(lambda: self._worker.close())
        self._start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keep a slip of the hand from ending a long run: Enter and Escape would both close the dialog."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        closes = is_enter or event.key() == Qt.Key.Key_Escape
        if not (closes and self._stop.isVisible()) and not (is_enter and self.arguments.hasFocus()):
            super().keyPressEvent(event)

    def _body(self) -> QWidget:
        page = Box(self._cards, self.plots, None, spacing=8)
        page.body.setStretchFactor(self.plots, _PLOTS_STRETCH)
        page.setObjectName("page")
        side = QScrollArea(widgetResizable=True)
        side.setAccessibleName(_("The result"))
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side.setWidget(page)
        self._halves = row(column(self.console, self.entry, self.arguments, spacing=8), side, spacing=12)
        self._halves.setStretch(0, _OUTPUT_SHARE)
        return Box(self._halves)

    def _start(self) -> None:
        session = self._session
        worker = self._worker
        path = self._path
        python = self._python
        if self.outcome and self.outcome.better_folder:
            self._folder = self.outcome.better_folder.folder
        folder = self._folder
        arguments = self.arguments.text()
        wish = session.wish if session.wish and session.wish.path == path else None
        usual = likeliest_python(session.snapshot, wish) if session.snapshot else None
        self._wiring = wiring = Wiring(
            worker.relay(self._show_python), self.console.write, worker.relay(self.plots.show_points), worker.cancel
        )
        self.outcome = None
        self._answer = None
        self._was_refused = False
        self._halves.setStretch(1, _PLOTS_SHARE)
        self.console.start_over()
        self.plots.show_points([])
        self.plots.show()
        self._cards.replace(notice_card("running", _("Running…")))

        def work() -> Outcome:
            return run_program(session.host, session.running_target(), path, python, usual, wiring, folder, arguments)

        worker.start(work, self._take_outcome, self._fail)
        self._update_buttons()
        self.entry.setFocus()

    def _show_python(self, python: str) -> None:
        self._python = python
        self.lead.say(_("Python: {path}").format(path=python))

    def _send_input(self) -> None:
        line = self.entry.text() + "\n"
        self.entry.clear()
        self.console.write(line.encode("utf-8", "replace"))  # as a terminal shows what is typed
        self._wiring.typed.put(line)

    def _request_stop(self) -> None:
        self._worker.cancel.set()
        self._cards.replace(notice_card("running", _("Stopping…")))

    def _take_outcome(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.console.catch_up()
        session = self._session
        python = self._python
        path = self._path
        session.failed_run = FailedRun(path, self._folder, self.arguments.text()) if outcome.failed else None
        self.plots.setVisible(self.plots.has_readings)
        if outcome.needs_explaining and python:
            self._worker.start(
                lambda: explain_run(session.running_target(), python, outcome, path), self._take_answer, self._fail
            )
        self._show_result()

    def _take_answer(self, answer: Answer) -> None:
        self._answer = answer
        if answer.trouble.findings:
            self._halves.setStretch(1, _FINDINGS_SHARE)
        self._show_result()

    def _show_result(self) -> None:
        assert self.outcome
        self._cards.replace(*answer_cards(self.outcome, self._answer, self._worker.busy))
        self._update_buttons()
        focused = self._remedy if self._answer and self._answer.remedy else self.console
        # A screen reader says this as the focus arrives.
        focused.setAccessibleDescription(f"{self.outcome.ending or ''} {self.outcome.verdict.headline}")
        focused.setFocus()

    def _fail(self, error: Exception) -> None:
        verdict = answer_cards(self.outcome, None, False) if self.outcome else []
        self.plots.setVisible(self.plots.has_readings)
        if isinstance(error, InputError):
            heading, _newline, advice = str(error).partition("\n")
            self._cards.replace(*verdict, notice_card("warning", heading, *advice_items(advice)))
        else:
            self._cards.replace(*verdict)
            self._session.crashed.emit(error)
        if isinstance(error, IPythonNeeded):
            self._offer_ipython()
        self._update_buttons()

    def _offer_ipython(self) -> None:
        """Give the refusal's command a button."""
        session = self._session
        python = self._python
        path = self._path
        assert python
        self._was_refused = True
        session.failed_run = FailedRun(path, self._folder, "")
        self._worker.start(
            lambda: explain_lack_of_ipython(session.running_target(), python, path), self._take_offer, self._fail
        )

    def _take_offer(self, answer: Answer) -> None:
        self._answer = answer
        self._update_buttons()

    def _update_buttons(self) -> None:
        is_running = self._worker.busy and self.outcome is None and not self._was_refused
        remedy = self._answer.remedy if self._answer else None
        self.entry.setVisible(is_running)
        self.arguments.setVisible(not is_running and self._path.lower().endswith(".py"))
        self._stop.setVisible(is_running)
        self._again.setVisible(not is_running)
        self._again.setEnabled(not self._worker.busy)
        has_better_folder = self.outcome is not None and self.outcome.better_folder is not None
        self._again.setText(_("Run it in that folder") if has_better_folder else _("Run again"))
        self._remedy.setVisible(remedy is not None)
        self._remedy.setText(str(remedy.button) if remedy else "")

    def _take_remedy(self) -> None:
        """Make the window's pages speak of this program's Python first. The remedy follows once they do."""
        self._is_following_remedy = True
        self._remedy.setEnabled(False)
        self._again.setEnabled(False)
        self._session.rescan(self._python)

    def _follow_remedy(self) -> None:
        remedy = self._answer.remedy if self._answer else None
        if self._is_following_remedy and remedy and not self._session.scanning:
            self._is_following_remedy = False
            self.go.emit(self._take_route(remedy))
            self.accept()

    def _take_route(self, remedy: Remedy) -> PageKey:
        """Give the remedy's first page. One with no work of its own is the live test, which finds the setting."""
        route = remedy.route
        if not (route.job or route.steps):
            return "verify"
        self._session.take_route(route, remedy.choices, agreed=True, is_resumable=remedy.is_resumable)
        return "steps" if route.steps else "setup"
