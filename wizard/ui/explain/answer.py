"""The cards that say what a log means."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QScrollArea

from wizard.diagnose.causes.neighbours import COMPANION_MISSING
from wizard.diagnose.cures import HERE, Task
from wizard.diagnose.findings import Finding
from wizard.diagnose.situation import situation_of
from wizard.explain.explanation import Explanation, Verdict
from wizard.explain.situation import situation_in_log
from wizard.explain.with_scan import causes_on_this_pc, is_from_another_system
from wizard.i18n import Text, _
from wizard.plan.advice import advise
from wizard.plan.remedies import Remedy
from wizard.run.other_packages import PACKAGE_MISSING, package_finding
from wizard.snapshot import Snapshot
from wizard.ui.explain.advice import advice_items
from wizard.ui.session import Session
from wizard.ui.tasks import fixes_for
from wizard.ui.widgets.basics import Box, Card, Item, Label, beside, row
from wizard.ui.widgets.findings import FixButtons, finding_cards, project_button
from wizard.ui.widgets.status import Mark, StatusMark
from wizard.versions import parse

_LARGEST_SHARE_OF_HEIGHT = 0.45
_LAST_CHARACTERS = 1 << 16
_VERDICT_MARKS: dict[Verdict, Mark] = {"fine": "ok", "unrelated": "info", "unknown": "unknown"}


class AnswerArea(QScrollArea):
    """The scrolling area that holds the cards. It is as tall as they are, but always leaves room for the log below."""

    def __init__(self) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setAccessibleName(_("The explanation"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._cards = Box(spacing=8)
        self._cards.setObjectName("page")
        self.setWidget(self._cards)

    def show_items(self, items: list[Item]) -> None:
        self._cards.replace(*items)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            wanted = self._cards.body.totalHeightForWidth(self.viewport().width())
            allowed = int(self.window().height() * _LARGEST_SHARE_OF_HEIGHT)
            self.setFixedHeight(max(0, min(wanted, allowed)))
        return super().eventFilter(watched, event)


def settled_by_scan(explanation: Explanation, session: Session) -> list[Finding]:
    """The faults of this PC that explain the log; none while there is no scan."""
    return causes_on_this_pc(explanation, session.snapshot, session.findings) if session.snapshot else []


def answer_items(
    explanation: Explanation,
    session: Session,
    take_fix: Callable[[Remedy], object] | None = None,
    choose_project: Callable[[Task], object] | None = None,
) -> list[Item]:
    """The cards for an explanation: the scan's answer or the verdict first, and then the log's other findings."""
    # A consequence needs no card: it is marked in the log, which is shown beside the cards.
    snapshot = session.snapshot if session.snapshot and _may_be_from(explanation, session.snapshot) else None
    situation = situation_of(snapshot) if snapshot else situation_in_log(explanation)
    lacking = _lacking_package(explanation, snapshot) if snapshot else []
    advised = advise([*lacking, *explanation.findings], situation)
    logged = [_without_quotes(each) for each in advised if each.severity != "info"]
    remedies = fixes_for(snapshot, logged) if snapshot else {}
    buttons = FixButtons(remedies | session.fixes, take_fix, choose_project) if take_fix else None
    items: list[Item] = []
    if scanned := settled_by_scan(explanation, session):
        items += [Label(_("Found on this PC"), "caption"), *finding_cards(scanned, buttons=buttons)]
        logged = logged[1:]  # the scan has said more exactly what the first one meant
    elif explanation.verdict != "cause" and not lacking:
        items.append(_verdict_card(explanation, choose_project))
    if logged:
        if items:
            items.append(Label(_("Also in the log"), "caption"))
        items += finding_cards(logged, buttons=buttons)
    if explanation.undecided and not scanned:
        items.append(_scan_card(explanation, session))
    return items


def _lacking_package(explanation: Explanation, snapshot: Snapshot) -> list[Finding]:
    """The finding for a well-known package that the log misses and the chosen TensorFlow's Python lacks too."""
    if not (explanation.suggests_project and snapshot.environment and snapshot.environment.tensorflow):
        return []
    finding = package_finding(explanation.text[-_LAST_CHARACTERS:], replace(snapshot, project=None))
    if finding is None or finding.cause is not PACKAGE_MISSING:
        return []
    return [replace(finding, fixes=(*finding.fixes, Text(COMPANION_MISSING.fixes[-1])))]


def _may_be_from(explanation: Explanation, snapshot: Snapshot) -> bool:
    """Whether the chosen Python could have written the log. Only then may a button change it."""
    if is_from_another_system(explanation, snapshot):
        return False
    installed = snapshot.environment.tensorflow if snapshot.environment else None
    logged = explanation.facts.tensorflow
    return not logged or installed is None or parse(installed.version)[:2] == logged[:2]


def _without_quotes(finding: Finding) -> Finding:
    """The finding without the log's own lines, which are the plain strings among its evidence."""
    return replace(finding, evidence=tuple(line for line in finding.evidence if not isinstance(line, str)))


def _verdict_card(explanation: Explanation, choose_project: Callable[[Task], object] | None) -> Card:
    mark = _VERDICT_MARKS[explanation.verdict]
    advice = advice_items(explanation.advice or "")
    if explanation.suggests_project and choose_project:
        advice.append(row(project_button(Task("project", project=HERE), choose_project), None))
    words = beside(StatusMark(mark, str(explanation.headline), 22), Label(explanation.headline, "heading"), *advice)
    return Card(words, tone="ok" if mark == "ok" else "", padding=14)


def _scan_card(explanation: Explanation, session: Session) -> Card:
    """A card that says why the scan has not settled the log."""
    mark: Mark = "info"
    if session.snapshot is None:
        mark = "running" if session.scanning else "unknown"
        text = _("Looking at this PC…")
    elif is_from_another_system(explanation, session.snapshot):
        text = _("This log comes from another operating system, so the check of this PC says nothing about it.")
    else:
        text = _("The check of this PC found nothing that would cause this. Is the right Python chosen there?")
    return Card(beside(StatusMark(mark, text), Label(text)), padding=14)
