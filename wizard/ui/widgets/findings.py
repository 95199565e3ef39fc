"""Findings as cards."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from wizard.diagnose.cures import HERE, Task
from wizard.diagnose.findings import SEVERITY_WORDS, Advice, Finding
from wizard.i18n import _
from wizard.ui.widgets.basics import Box, Card, Item, Label, beside, button, fold_link, row
from wizard.ui.widgets.instructions import CopyBox
from wizard.ui.widgets.status import StatusMark

if TYPE_CHECKING:
    from wizard.plan.remedies import Remedy


class FixButtons(NamedTuple):
    """What the wizard can do about each finding, and what to call when the user asks for it."""

    remedies: Mapping[Finding, "Remedy"]
    take: Callable[["Remedy"], object]
    choose_project: Callable[[Task], object] | None = None
    """Asks for the program's folder, for a task that lacks it."""


def finding_cards(findings: Sequence[Finding], headline: str = "", buttons: FixButtons | None = None) -> list[Card]:
    """A card for each finding. A title that the page already shows as its headline is not said again.

    With `buttons`, the first fix and its button lead, and the rest folds away. Without, everything shows.
    """
    return [_card(finding, str(finding.title) == headline, buttons) for finding in findings]


def _card(finding: Finding, is_headline: bool, buttons: FixButtons | None) -> Card:
    first_fix, *other_fixes = finding.fixes
    items: list[Item] = [Label(first_fix, "heading")]
    if not is_headline:
        items = [Label(finding.title, "heading"), Label(first_fix)]
    items += [Label(caution, tone="warning") for caution in finding.advice.cautions]
    commands = _command_items(finding.advice)
    details: list[Item] = [*map(Label, other_fixes)]
    if evidence := "\n".join(filter(None, map(str, finding.evidence))):
        is_what_to_do = buttons and finding.has_code("gpu-memory")  # it names the programs to close
        (items if is_what_to_do else details).append(Label(evidence, "muted"))
    if buttons:
        items += _folded(finding, commands, details, buttons)
    else:
        items += commands + details
    for snippet in finding.snippets:
        items += [Label(snippet.caption, "caption"), CopyBox(snippet.code)]
    severity = "info" if finding.has_code("no-nvidia-gpu") else finding.severity  # having no card is nothing to mend
    return Card(beside(StatusMark(severity, _(SEVERITY_WORDS[severity]), 22), *items), padding=14)


def _command_items(advice: Advice) -> list[Item]:
    if not advice.commands:
        return []
    where = [Label(advice.terminal, "caption")] if advice.terminal else []
    return [*where, CopyBox("\n".join(advice.commands))]


def project_button(task: Task, choose_project: Callable[[Task], object]) -> Item:
    """The button that asks for the program's folder, for a task that lacks it."""
    return button(_("Choose my program's folder…"), partial(choose_project, task), "fix")


def _fix_button(finding: Finding, buttons: FixButtons) -> Item | None:
    task = finding.advice.task
    if task and task.project == HERE and buttons.choose_project:
        return project_button(task, buttons.choose_project)
    remedy = buttons.remedies.get(finding)
    return button(remedy.button, partial(buttons.take, remedy), "fix") if remedy else None


def _folded(finding: Finding, commands: list[Item], details: list[Item], buttons: FixButtons) -> list[Item]:
    """The fix's button, with links to what is folded under it. Where there is no button, the commands show."""
    fix_button = _fix_button(finding, buttons)
    above: list[Item] = []
    actions: list[Item] = []
    folds: list[Item] = []
    if fix_button is None:
        above = commands
    else:
        actions.append(fix_button)
        if commands:
            commands_box = Box(*commands, spacing=6)
            actions.append(fold_link(_("Show the commands"), _("Hide the commands"), commands_box))
            folds.append(commands_box)
    if details:
        details_box = Box(*details, spacing=6)
        actions.append(fold_link(_("Show the details"), _("Hide the details"), details_box))
        folds.append(details_box)
    return [*above, row(*actions, None, spacing=14), *folds] if actions else above
