"""The Done page: buttons that open the environment, and how to use it from elsewhere."""

import os
from functools import partial

from wizard.host.desktop import find_vs_code
from wizard.i18n import _
from wizard.plan.job import Shortcut
from wizard.plan.opening import Openers, Workspace, openers_of
from wizard.plan.remedies import Remedy, remedy
from wizard.plan.usage import usage_instructions
from wizard.snapshot import Environment, Snapshot
from wizard.ui.opening import open_shortcut, open_vs_code
from wizard.ui.pages.page import Action, Page
from wizard.ui.session import Session
from wizard.ui.widgets.basics import Box, Card, Disclosure, Item, Label, button, column, row
from wizard.ui.widgets.findings import finding_cards
from wizard.ui.widgets.instructions import instruction_rows
from wizard.ui.wishes import is_program

_MOST_IN_A_ROW = 3


class DonePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._jupyterlab: Shortcut | None = None
        self._remedy: Remedy | None = None
        self._again: Action | None = None
        self._body_box = Box()
        self.add(self._body_box)

    def enter(self) -> None:
        snapshot = self.session.snapshot
        state = self.session.verification
        if snapshot is None or snapshot.environment is None or state is None:
            return
        if state.gpu_computed:
            self.head(_("TensorFlow is ready on {card}").format(card=state.device_name), _("Here is how to use it."))
        else:
            self.head(_("TensorFlow runs on your processor only"), _("Here is how to use it."))
        usage = Card(*instruction_rows(usage_instructions(snapshot, snapshot.environment, state.gpu_computed)))
        project = self._project(snapshot)
        folder = os.path.dirname(project) if project and os.path.isfile(project) else project
        openers = openers_of(snapshot, snapshot.environment, folder)
        self._jupyterlab = openers.jupyterlab
        self._again = self.run_again(snapshot.environment.python)
        self._remedy = None if state.gpu_computed else remedy(snapshot, state.findings, state.cure)
        causes = [each for each in state.findings if each.severity == "error"]
        others = [each for each in state.findings if each.severity != "error"]
        self._body_box.replace(
            *finding_cards(causes),
            self._tiles(snapshot, snapshot.environment, openers),
            *finding_cards(others),
            Label(_("Another day, or from an editor"), "heading"),
            *_another_day(openers, usage, self.session.host.os == "windows"),
        )

    def primary(self) -> Action:
        if self._remedy:
            return Action(str(self._remedy.button), partial(self.take_fix, self._remedy))
        if self._again:
            return self._again
        if self._jupyterlab:
            return Action(_("Open JupyterLab"), partial(self._open, self._jupyterlab))
        return Action(_("Close"), self.window().close)

    def secondary(self) -> Action | None:
        return Action(_("Close"), self.window().close) if self._remedy or self._again or self._jupyterlab else None

    def _project(self, snapshot: Snapshot) -> str | None:
        """Give the path of the user's project. An environment in WSL knows its own, by the distribution's name."""
        wish = self.session.wish
        return wish.project.path if wish and wish.project and snapshot.distribution is None else None

    def _tiles(self, snapshot: Snapshot, environment: Environment, openers: Openers) -> Item:
        """Make a tile for each way to start work."""
        tiles = []
        if openers.jupyterlab:
            start = button(_("Open JupyterLab"), partial(self._open, openers.jupyterlab), "fix")
            tiles.append(_tile(start, _("Write and run notebooks in your browser.")))
        if openers.terminal:
            start = button(_("Open a terminal"), partial(self._open, openers.terminal), "fix")
            tiles.append(_tile(start, _("Type python and pip commands for this environment.")))
        if openers.workspace and find_vs_code(self.session.host):
            start = button(_("Open VS Code"), partial(self._open_vs_code, openers.workspace), "fix")
            tiles.append(_tile(start, _("Edit your code there, with this Python already chosen.")))
        if snapshot.distribution is None:
            project = self._project(snapshot)
            path = project if project and (is_program(project) or os.path.isdir(project)) else None
            start = button(_("Run a program"), lambda: self.run_program.emit(path, environment.python), "fix")
            tiles.append(_tile(start, _("Run your script or notebook, and see whether it uses the card.")))
        return _in_rows(tiles)

    def _open(self, shortcut: Shortcut) -> None:
        open_shortcut(self.session.host, shortcut, self.session.target.distribution)
        self.message.emit(_("It opens in a window of its own. Keep that open while you work."))

    def _open_vs_code(self, workspace: Workspace) -> None:
        open_vs_code(self.session.host, self.session.target, workspace)
        self.message.emit(_("If VS Code offers its Python extension, install it. In a notebook, press Select Kernel."))


def _another_day(openers: Openers, usage: Card, on_windows: bool) -> list[Item]:
    """Say where the menu entries and the files are, and fold the commands away. With no entries, show the commands."""
    if openers.terminal is None:
        return [usage]
    names = ", ".join(each.name for each in (openers.jupyterlab, openers.terminal) if each)
    where = _("In the Start menu: {names}") if on_windows else _("In your app menu: {names}")
    lines = [Label(where.format(names=names))]
    if openers.workspace:
        lines.append(Label(_("Your files are in {folder}").format(folder=openers.workspace.folder)))
    return [column(*lines), Disclosure(_("Show the commands and paths"), _("Hide the details"), usage)]


def _in_rows(tiles: list[Card]) -> Item:
    """Lay the tiles out in one row, or in pairs where a row would be cramped."""
    length = 2 if len(tiles) > _MOST_IN_A_ROW else _MOST_IN_A_ROW
    rows = column(spacing=10)
    for start in range(0, len(tiles), length):
        layout = row(spacing=10)
        for tile in tiles[start : start + length]:
            layout.addWidget(tile, 1)
        rows.addLayout(layout)
    return rows


def _tile(start: Item, meaning: str) -> Card:
    return Card(row(start, None), Label(meaning, "muted"), None, spacing=8, padding=14)
