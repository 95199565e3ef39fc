"""The Check page: what the scan found, and what does not fit or is still to do."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QProgressBar

from wizard.catalog.builds import Build
from wizard.diagnose.findings import Finding
from wizard.diagnose.layers import LayerState, headline, short_name, stack_layers
from wizard.diagnose.origin import project_of
from wizard.diagnose.rules import current_build, suitable_build
from wizard.i18n import Words, _
from wizard.plan.model import Route
from wizard.plan.remedies import Remedy
from wizard.snapshot import Snapshot
from wizard.ui.pages.page import Action, Page
from wizard.ui.session import Session
from wizard.ui.tasks import routes_to_each_card
from wizard.ui.widgets.basics import Box, Card, Disclosure, Item, Label, beside, button, fold_link, row
from wizard.ui.widgets.build_table import BuildTable, table_section
from wizard.ui.widgets.cards import card_list
from wizard.ui.widgets.findings import FixButtons, finding_cards
from wizard.ui.widgets.project import project_card, project_finding_cards
from wizard.ui.widgets.python_picker import PythonPicker
from wizard.ui.widgets.stack import found_tiles, libraries_of, planned_tiles, tile_row
from wizard.ui.widgets.status import StatusMark
from wizard.ui.wishes import Outlook, is_program
from wizard.versions import show

_MOST_OTHER_PYTHONS = 3


class CheckPage(Page):
    """Shows one of three things: the chosen Python, a PC with no TensorFlow yet, or the way to the user's wish."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: tuple[Snapshot, Outlook | None] | None = None
        self._busy = QProgressBar(maximum=0, textVisible=False)
        self._choice = PythonPicker(session)
        self._choice.scan_started.connect(self._show_that_it_scans)
        self.picker = self._choice.list
        self._stack = Box()
        self._details = Box(spacing=10)
        self.add(self._busy, self._stack, self._choice, self._details)

    def refresh(self) -> None:
        session = self.session
        snapshot = session.snapshot
        self._busy.setVisible(session.scanning or session.reading)
        is_outdated = session.scanning and self._shown is None  # it may be about another Python
        if snapshot is None or session.planning or is_outdated:
            self._shown = None
            self._choice.hide()
            self.head(_("Looking at this PC…"))
            self._stack.replace()
            self._details.replace()
            return
        self._choice.show_snapshot(snapshot)
        self._choice.setVisible(session.wish is None and self.picker.count() > 0)
        if self._shown == (snapshot, session.outlook):
            return
        self._shown = (snapshot, session.outlook)
        if session.outlook:
            self._show_outlook(snapshot, session.outlook)
        elif self._is_bare(snapshot):
            self._show_bare_pc(snapshot, session.routes[0])
        else:
            self._show_python(snapshot)

    def primary(self) -> Action:
        session = self.session
        if session.scanning or session.planning or session.snapshot is None:
            return Action(_("Continue"), None)
        if session.outlook and not session.outlook.choices:
            return self.going(_("Choose something else"), "welcome")
        if session.outlook or self._is_bare(session.snapshot):
            return self.going(_("Show me the plan"), "plan")
        best = session.routes[0]
        if best.steps or best.job or best.target.python != session.snapshot.selected:
            return self.going(_("Show me how to fix it") if best.target.gpu else _("Continue"), "plan")
        return self.going(_("Run the live test") if best.target.gpu else _("Test the processor"), "verify")

    def secondary(self) -> Action:
        return Action(_("Check again"), None if self.session.scanning or self.session.reading else self._check_again)

    def _is_bare(self, snapshot: Snapshot) -> bool:
        """Whether the PC has no TensorFlow yet, and the wizard can install one."""
        return not any(each.tensorflow for each in snapshot.environments) and self.session.routes[0].job is not None

    def _show_python(self, snapshot: Snapshot) -> None:
        findings = self.session.findings
        title = str(headline(findings, snapshot.environment))
        layers = stack_layers(snapshot, findings)
        self.head(title, _pc_words(snapshot))
        self._stack.replace(tile_row(found_tiles(snapshot, layers, findings)))
        self._details.replace(
            *self._cards([each for each in findings if each.severity != "info"], title),
            *self._several_cards(snapshot),
            *self._other_pythons(snapshot),
            *self._notes([each for each in findings if each.severity == "info"]),
            *self._other_routes(),
            self._table(snapshot, current_build(snapshot) or suitable_build(snapshot), layers),
        )

    def _show_bare_pc(self, snapshot: Snapshot, route: Route) -> None:
        """Show what the wizard will install as things to do. Only the card and its driver can be a problem."""
        findings = self.session.findings
        about_pc = _about_the_card(findings, route)
        if about_pc and about_pc[0].severity == "error":
            title = str(about_pc[0].title)
        elif route.target.in_wsl:
            title = _("Your card works best in WSL2, a Linux that runs inside Windows.")
        elif route.steps:
            title = _("A few steps are yours, and the wizard installs the rest.")
        else:
            title = _("Your card is ready. The wizard can install the rest.")
        self.head(title, _pc_words(snapshot))
        self._stack.replace(tile_row(planned_tiles(snapshot, stack_layers(snapshot, about_pc), route)))
        self._details.replace(
            *self._cards(about_pc, title),
            *self._several_cards(snapshot),
            *self._ways_by_hand(route, [each for each in findings if each not in about_pc]),
            self._table(snapshot, route.target.build, route=route),
        )

    def _ways_by_hand(self, route: Route, lacking: Sequence[Finding]) -> list[Item]:
        """Links for someone who would rather install it all themselves, or has a Python that was not found."""
        links: list[Item] = []
        details = Box(*finding_cards(lacking), spacing=10)
        details.hide()
        if not route.target.in_wsl:  # what Windows lacks is then beside the point
            links.append(fold_link(_("Show what is missing, for installing by hand"), _("Hide the details"), details))
        if self.picker.count() == 0:
            links.append(button(_("I have a Python already…"), self._choice.browse, "link"))
        return [row(*links, None, spacing=14), details]

    def _notes(self, notes: Sequence[Finding]) -> list[Item]:
        """The findings that stop nothing, folded away."""
        if not notes:
            return []
        show_text = _("Show the notes ({count})").format(count=len(notes))
        return [Disclosure(show_text, _("Hide the notes"), Box(*self._cards(notes, ""), spacing=10))]

    def _show_outlook(self, snapshot: Snapshot, outlook: Outlook) -> None:
        project = outlook.wish.project
        self.head(_outlook_headline(outlook), outlook.wish.path or _pc_words(snapshot))
        build = outlook.choices[0].target.build if outlook.choices else suitable_build(snapshot)
        items: list[Item] = []
        if outlook.routes:
            self._stack.replace(tile_row(planned_tiles(snapshot, stack_layers(snapshot, ()), outlook.routes[0])))
        else:
            self._stack.replace()
        for notice in outlook.notices:
            items.append(Card(beside(StatusMark("info", _("Note"), 22), Label(notice)), padding=14))
        items += self._several_cards(snapshot)
        if project:
            items += [*self._run_link(snapshot, project.path), project_card(project, build.name, self._choose_version)]
            items += project_finding_cards(outlook.findings)
        self._details.replace(*items, self._table(snapshot, build, route=next(iter(outlook.choices), None)))

    def _cards(self, findings: Sequence[Finding], title: str) -> list[Card]:
        return finding_cards(findings, title, FixButtons(self.session.fixes, self._take_fix))

    def _take_fix(self, remedy: Remedy) -> None:
        """Take a finding's fix. One that sets a project up reads it first, so that its packages come too."""
        project = self.session.snapshot.project if self.session.snapshot else None
        tasks = [finding.advice.task for finding, each in self.session.fixes.items() if each is remedy]
        if project and any(task and task.kind == "project" for task in tasks):
            self.session.read_project(project.folder)
        else:
            self.take_fix(remedy)

    def _table(
        self, snapshot: Snapshot, build: Build, layers: Sequence[LayerState] = (), route: Route | None = None
    ) -> Box:
        self.table = BuildTable("wsl" if route and route.target.in_wsl else snapshot.os, build, layers)
        self.table.version_chosen.connect(self._choose_version)
        section = table_section(self.table)
        libraries = libraries_of(route) if route else None
        if libraries and libraries.cuda[:2] != build.cuda:
            words = _("The wizard installs CUDA {cuda}, a later release that this TensorFlow also takes.")
            section.body.addWidget(Label(words.format(cuda=show(libraries.cuda[:2])), "muted"))
        return section

    def _several_cards(self, snapshot: Snapshot) -> list[Item]:
        if len(snapshot.cards) < 2:
            return []
        is_installed = self.session.wish is None and current_build(snapshot)
        return [card_list(snapshot, routes_to_each_card(snapshot) if is_installed else None, self.follow)]

    def _other_pythons(self, snapshot: Snapshot) -> list[Item]:
        """Links to the other Pythons that have TensorFlow, while this one needs work."""
        best = self.session.routes[0]
        if not best.job and not best.steps:
            return []
        links: list[Item] = []
        for each in snapshot.environments:
            if each.tensorflow and each.python != snapshot.selected:
                words = _("{name} has TensorFlow {version}.")
                found = Label(words.format(name=short_name(each), version=each.tensorflow.version), "muted")
                links.append(
                    row(button(_("Check that one instead"), partial(self._rescan, each.python), "link"), found)
                )
        return links[:_MOST_OTHER_PYTHONS]

    def _other_routes(self) -> list[Item]:
        """A link to the WSL2 route on a PC that works, since that PC skips the Plan page."""
        best, *others = self.session.routes
        if best.steps or best.job or not any(each.key == "wsl" for each in others):
            return []
        return [row(button(_("Need a newer TensorFlow? See WSL2"), lambda: self.go.emit("plan"), "link"), None)]

    def _run_link(self, snapshot: Snapshot, path: str) -> list[Item]:
        """Offer to run a project that has its environment already, or a program wherever there is a TensorFlow."""
        working = [each for each in snapshot.environments if each.tensorflow]
        own = next((each for each in working if project_of(each) == path), None)
        if not (own or (working and is_program(path))):
            return []
        text = _("Run it now") if is_program(path) else _("Run a program")
        run = button(text, lambda: self.run_program.emit(path, None), "fix")
        words = _("With a TensorFlow that this PC has already.")
        if own:
            words = _("It is set up already, in {name}.").format(name=short_name(own))
        return [row(run, Label(words, "muted"))]

    def _choose_version(self, version: str) -> None:
        wish = self.session.wish
        if wish and wish.project:
            self.session.read_project(wish.project.path, version)
        else:
            self.session.want_version(version)
        self.verticalScrollBar().setValue(0)

    def _check_again(self) -> None:
        wish = self.session.wish
        if wish and wish.path:
            self.session.read_project(wish.path, wish.tensorflow)
        elif wish and wish.tensorflow:
            self.session.want_version(wish.tensorflow)
        else:
            self._rescan(None)

    def _rescan(self, python: str | None) -> None:
        self.session.rescan(python)
        self._show_that_it_scans()

    def _show_that_it_scans(self) -> None:
        self._busy.show()
        self.actions_changed.emit()


def _about_the_card(findings: Sequence[Finding], route: Route) -> list[Finding]:
    """The findings that the route's environment would not cure. WSL2 brings a release that fits a new card."""
    found = [each for each in findings if each.layer in ("card", "driver") or each.has_code("cpu-no-avx")]
    return [each for each in found if not (route.target.in_wsl and each.has_code("gpu-too-new"))]


def _pc_words(snapshot: Snapshot) -> str:
    return " · ".join(filter(None, (snapshot.system.name, snapshot.system.cpu)))


def _outlook_headline(outlook: Outlook) -> Words:
    if not outlook.routes:
        return _("The wizard cannot set this up on this PC.")
    target = outlook.routes[0].target
    if (job := outlook.routes[0].job) and job.is_in_tf1_mode:
        words = _("This project can use your card, in TensorFlow 1 mode.")
    elif not target.gpu:
        words = _("TensorFlow {tensorflow} can run here, on the processor.")
    elif target.in_wsl:
        words = _("TensorFlow {tensorflow} can use your card in WSL2.")
    else:
        words = _("TensorFlow {tensorflow} can use your card.")
    return words.format(tensorflow=target.build.name)
