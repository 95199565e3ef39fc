"""The home page's list: each environment with its version, size and health, and what can be done with it."""

import html
from collections.abc import Sequence
from functools import partial
from typing import Literal

from PySide6.QtCore import Signal

from wizard.errors import InputError
from wizard.host.base import Host
from wizard.host.desktop import find_vs_code
from wizard.i18n import _
from wizard.plan.sizes import size_text
from wizard.setup.listing import VERDICT_WORDS, Listed, size_on_disk
from wizard.setup.store import StoreSummary, store_summary
from wizard.ui.session import Session
from wizard.ui.widgets.basics import Box, Card, Item, Label, button, chip, column, row
from wizard.ui.widgets.status import Mark, StatusMark

Request = Literal["jupyterlab", "terminal", "vs-code", "check", "test", "add", "export", "remove"]
Place = tuple[str | None, str]
"""An environment's WSL distribution, or None, and its folder."""
_MARKS: dict[str, Mark] = {"ready": "ok", "warning": "warning", "error": "error", "cpu": "info"}


class EnvironmentList(Box):
    """A card for each environment. Sizes are measured off the UI thread, and fill in later."""

    requested = Signal(str, object)
    """A Request, and the Listed that it is for."""
    emptying_requested = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(spacing=8)
        self._session = session
        self._has_vs_code = find_vs_code(session.host) is not None
        self._worker = session.new_worker()
        self._listed: Sequence[Listed] = ()
        self._sizes: dict[Place, Label] = {}
        self._known_sizes: dict[Place, int] = {}
        self._store = Box()

    def show_listed(self, listed: Sequence[Listed]) -> None:
        self._listed = listed
        self._sizes = {}
        self._store = Box()
        self.replace(*map(self._card, listed), self._store)
        self._store.hide()
        self.measure()

    def measure(self) -> None:
        """Find the sizes of the environments and of the shared store. It starts no WSL distribution to do so."""
        if self._worker.busy:  # it starts again if the list has changed meanwhile
            return
        work = partial(_measured, self._session.host, self._session.target, list(self._sizes))
        self._worker.start(work, partial(self._show_sizes, self._listed), self._fail)

    def stop(self) -> None:
        self._worker.close()

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, OSError | InputError):  # a folder that is being removed just shows no size
            self._session.crashed.emit(error)

    def _show_sizes(self, listed: Sequence[Listed], measured: tuple[dict[Place, int], StoreSummary]) -> None:
        if listed is not self._listed:
            self.measure()
            return
        sizes, store = measured
        self._known_sizes |= sizes
        for place, label in self._sizes.items():
            if place in self._known_sizes:
                label.say(size_text(self._known_sizes[place]))
                label.show()
        if not store.packages:
            self._store.replace()
            return
        holds = Label(_("Downloads that they share: {size}").format(size=size_text(store.size)), "muted")
        empty = button(_("Empty the shared store…"), lambda: self.emptying_requested.emit(store), "link")
        self._store.replace(row(holds, empty))

    def _card(self, listed: Listed) -> Card:
        mark = StatusMark(_MARKS.get(listed.verdict, "unknown"), _(VERDICT_WORDS[listed.verdict]), 22)
        name = Label(listed.name, "value")
        name.setToolTip(f"<p>{html.escape(listed.prefix)}</p>")
        needs_work = listed.verdict in ("warning", "error")
        health = Label(listed.summary, tone=listed.verdict) if needs_work else Label(listed.summary, "muted")
        details = column(
            health, row(*self._chips(listed), None, spacing=6), row(*self._links(listed), None, spacing=14)
        )
        details.setContentsMargins(32, 0, 0, 0)
        return Card(row(mark, name, *self._buttons(listed)), details, spacing=2, padding=14)

    def _chips(self, listed: Listed) -> list[Item]:
        chips: list[Item] = []
        if listed.tensorflow:
            chips.append(chip(f"TensorFlow {listed.tensorflow}"))
        if listed.is_in_tf1_mode:
            chips.append(chip(_("TensorFlow 1 mode")))
        if listed.python_version:
            chips.append(chip(f"Python {listed.python_version}"))
        if listed.distribution:
            chips.append(chip(f"WSL2: {listed.distribution}"))
        if listed.is_wizards:
            size = chip("")
            size.hide()
            self._sizes[listed.distribution, listed.prefix] = size
            chips.append(size)
        return chips

    def _buttons(self, listed: Listed) -> list[Item]:
        """The buttons that lead: the way to the fix where it is broken, and otherwise the ways in."""
        buttons: list[Item] = []
        is_broken = listed.verdict in ("error", "no-tensorflow")
        if is_broken:
            buttons.append(self._button(_("See what is wrong"), "check", listed, "fix"))
        elif listed.verdict == "unchecked" or len(listed.shortcuts) > 1:
            buttons.append(self._button(_("Open JupyterLab"), "jupyterlab", listed, "fix"))
        if listed.is_wizards:
            buttons.append(self._button(_("Open a terminal"), "terminal", listed, ""))
        return buttons

    def _links(self, listed: Listed) -> list[Item]:
        links: dict[Request, str] = {"vs-code": _("Open VS Code")} if self._has_vs_code else {}
        links |= {"check": _("Check"), "test": _("Test"), "add": _("Add packages…")}
        if listed.is_wizards:
            links |= {"export": _("Export…"), "remove": _("Remove…")}
        return [self._button(text, request, listed, "link") for request, text in links.items()]

    def _button(self, text: str, request: Request, listed: Listed, role: str) -> Item:
        widget = button(text, lambda: self.requested.emit(request, listed), role)
        widget.setAccessibleDescription(listed.name)
        return widget


def _measured(local: Host, target: Host, places: Sequence[Place]) -> tuple[dict[Place, int], StoreSummary]:
    hosts = {None: local, target.distribution: target}
    sizes = {(name, prefix): size_on_disk(hosts[name], prefix) for name, prefix in places if name in hosts}
    return sizes, store_summary(local)
