"""The cards that say how a run went."""

from dataclasses import replace

from wizard.diagnose.findings import Finding
from wizard.i18n import _
from wizard.run.runner import Outcome
from wizard.run.verdict import Kind
from wizard.ui.run.work import Answer
from wizard.ui.widgets.basics import Card, Item, Label, beside
from wizard.ui.widgets.findings import finding_cards
from wizard.ui.widgets.status import Mark, StatusMark

_LONG_LINE = 120
_MARKS: dict[Kind, Mark] = {
    "used": "ok",
    "waiting": "warning",
    "unused": "warning",
    "no-card": "warning",
    "not-started": "warning",
    "unknown": "unknown",
}


def notice_card(mark: Mark, heading: str, *details: Item) -> Card:
    """A card with a status mark, tinted to match it."""
    tone = mark if mark in ("ok", "warning", "error") else ""
    return Card(beside(StatusMark(mark, heading, 22), Label(heading, "heading"), *details), tone=tone, padding=14)


def answer_cards(outcome: Outcome, answer: Answer | None, is_looking: bool) -> list[Item]:
    """The verdict, and then the causes of any trouble. After a failure, the causes come before the figures."""
    verdict = outcome.verdict
    note = [Label(answer.trouble.note)] if answer and answer.trouble.note else []
    figures = [Label("\n".join(map(str, outcome.figures)), "muted")] if outcome.figures else []
    causes: list[Item] = []
    if is_looking:
        causes.append(notice_card("running", _("Looking at this PC…")))
    if answer:
        causes += finding_cards([_with_one_quote(each) for each in answer.trouble.findings])
    if answer and answer.remedy and answer.remedy.why not in answer.trouble.findings[0].fixes:
        causes.insert(0, Card(Label(answer.remedy.why), tone="chosen", padding=14))
    if outcome.failed:
        usage = Card(Label(verdict.headline), *figures, padding=14, spacing=6)
        return [notice_card("error", str(outcome.ending), *note), *causes, usage]
    advice = [Label(verdict.advice)] if verdict.advice else []
    ending = Label(outcome.ending or _("The program ran to its end."), "muted")
    mark = _MARKS.get(verdict.kind, "info")
    return [notice_card(mark, str(verdict.headline), *advice, *note, *figures, ending), *causes]


def _with_one_quote(finding: Finding) -> Finding:
    """The output stands beside the cards, so its long lines need not push the fix out of sight."""
    quotes = [line for line in finding.evidence if isinstance(line, str) and len(line) > _LONG_LINE]
    return replace(finding, evidence=tuple(line for line in finding.evidence if line not in quotes[:-1]))
