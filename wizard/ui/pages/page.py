"""What every page has in common."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from wizard.i18n import Words, _
from wizard.ui.navigation import PageKey
from wizard.ui.session import Session
from wizard.ui.widgets.basics import Item, Label, column, fill

if TYPE_CHECKING:
    from wizard.installed_files import EnvironmentSpec
    from wizard.plan.model import Route
    from wizard.plan.remedies import Remedy


class Action(NamedTuple):
    """A button of the footer; with nothing to run, it is disabled."""

    text: str
    run: Callable[[], object] | None


class Page(QScrollArea):
    """A title, a lead and a body. The window asks it for the footer's buttons, and `go` names the page to show next."""

    go = Signal(str)
    actions_changed = Signal()
    message = Signal(str)
    run_program = Signal(object, object)
    """Asks for "Run my program", with the program's path and the Python. Either may be None."""

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.session = session
        self.is_current = False
        self.title = Label(role="title")
        self.lead = Label(role="lead")
        self._body = column(column(self.title, self.lead), spacing=14)
        self._body.setContentsMargins(30, 22, 26, 12)
        self._body.addStretch(1)
        self.content = QWidget()
        self.content.setObjectName("page")
        self.content.setLayout(self._body)
        self.setWidget(self.content)
        self.setProperty("horizontalScrollBarPolicy", "ScrollBarAlwaysOff")

    @property
    def holds_the_user(self) -> bool:
        """Whether work is under way that must end, or be cancelled, before another page is shown."""
        return False

    def add(self, *items: Item) -> None:
        """Add to the end of the body."""
        self._body.takeAt(self._body.count() - 1)
        fill(self._body, *items, None)

    def head(self, title: Words, lead: Words = "") -> None:
        """Set the title, and the sentence under it."""
        self.title.say(title)
        self.setAccessibleName(str(title))
        self.lead.say(lead)
        self.lead.setVisible(bool(str(lead)))

    def run_again(self, python: str) -> Action | None:
        """Give the button for the program that has failed, if one has."""
        failed = self.session.failed_run
        if failed is None:
            return None
        text = _("Run {name} again").format(name=os.path.basename(failed.path))
        return Action(text.replace("&", "&&"), lambda: self.run_program.emit(failed.path, python))

    def enter(self) -> None:
        """Start the page's work, when the user comes to it from an earlier one."""

    def resume(self) -> None:
        """Pick up where the user was, after the page has been made anew in another language or theme."""
        self.enter()

    def refresh(self) -> None:
        """Show the session as it is now. Called only on the current page."""

    def primary(self) -> Action:
        raise NotImplementedError

    def secondary(self) -> Action | None:
        return None

    def follow(self, route: "Route", choices: "EnvironmentSpec | None" = None, agreed: bool = False) -> None:
        """Take a route, and go to its first page."""
        self.session.take_route(route, choices, agreed)
        self.go.emit("setup" if route.job and not route.steps else "steps")

    def take_fix(self, remedy: "Remedy") -> None:
        """Go to the page that carries out a finding's fix."""
        self.go.emit(self.session.take_fix(remedy))

    def going(self, text: str, key: PageKey) -> Action:
        """A button that leads to another page."""
        return Action(text, lambda: self.go.emit(key))
