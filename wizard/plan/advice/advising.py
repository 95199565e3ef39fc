"""From one finding's cure to its Advice."""

from collections.abc import Sequence
from dataclasses import replace

from wizard.diagnose.causes.keras import ONLY_THE_EDIT
from wizard.diagnose.findings import Advice, Finding
from wizard.diagnose.situation import Situation
from wizard.i18n import Text
from wizard.plan.advice.actions import actions_way
from wizard.plan.advice.environment import concerns_environment, environment_way
from wizard.plan.advice.pins import needs_later_than, pin_cautions
from wizard.plan.advice.shells import terminal_name
from wizard.plan.advice.tasks import task_command
from wizard.plan.advice.tf1_mode import with_tf1_mode
from wizard.plan.advice.way import NEW_FOR_THIS_PC, Way


def advised(finding: Finding, findings: Sequence[Finding], situation: Situation) -> Finding:
    """The finding with its advice. `findings` are all that were found with it, itself among them."""
    if finding.advice.commands:  # its first fix has been rewritten already
        return finding
    way = with_tf1_mode(_way(finding, findings, situation), finding, situation)
    fix = finding.fixes[0]
    if way.task and fix.template in ONLY_THE_EDIT and needs_later_than(way.task.release, situation):
        return replace(finding, fixes=(Text(ONLY_THE_EDIT[fix.template], **fix.values),), cure=())
    wizard_command = task_command(way.task, situation, findings) if way.task else ""
    commands = way.commands or tuple(filter(None, [wizard_command]))
    advice = Advice(
        commands=commands,
        wizard_command=wizard_command,
        task=way.task if wizard_command else None,
        terminal=terminal_name(situation, for_wizard=not way.commands, task=way.task),
        cautions=(*pin_cautions(way.installs, situation), *way.cautions),
    )
    snippets = tuple(snippet for snippet in finding.snippets if snippet.code not in commands)
    return replace(finding, fixes=_fixes(finding, way), snippets=snippets, advice=advice)


def _way(finding: Finding, findings: Sequence[Finding], situation: Situation) -> Way:
    plain = actions_way([action for action in finding.cure if not concerns_environment(action)], situation)
    if not any(map(concerns_environment, finding.cure)):
        return plain
    whole = environment_way(finding, findings, situation)
    if not whole.commands:
        return whole
    return whole._replace(
        commands=(*whole.commands, *plain.commands),
        installs=(*whole.installs, *plain.installs),
        cautions=(*whole.cautions, *plain.cautions),
    )


def _fixes(finding: Finding, way: Way) -> tuple[Text, ...]:
    """The fixes with the way's words first. Where the wizard does the work, the way by hand stays as the second."""
    if way.words is None:
        return finding.fixes
    others = finding.fixes[1:] if way.commands or way.by_hand_fails else finding.fixes
    is_new_environment = way.task is not None and way.task.kind == "new" and not way.commands
    said = (way.words, Text(NEW_FOR_THIS_PC)) if is_new_environment else (way.words,)
    return (way.words, *(each for each in others if each not in said))
