"""Where advice would leave code for TensorFlow 1 off the card, the way to it by TensorFlow 1 mode."""

from wizard.catalog.tf1_mode import RELEASE, STANDS_FOR, VERSION
from wizard.diagnose.cards import card_doubt
from wizard.diagnose.choice import choose_release
from wizard.diagnose.cures import Task
from wizard.diagnose.findings import Finding
from wizard.diagnose.origin import is_in_tf1_mode
from wizard.diagnose.situation import Situation
from wizard.diagnose.tf1_mode import choice_for_mode
from wizard.i18n import N_, Text
from wizard.plan.advice.environment import concerns_environment
from wizard.plan.advice.tasks import project_folder, task_command
from wizard.plan.advice.way import Way
from wizard.versions import Version, parse, show

_BY_MODE = N_(
    "Set the project up in TensorFlow 1 mode. TensorFlow {tensorflow} then runs your code on the card, as it is."
)
_OFFER = N_("TensorFlow 1 mode can run code for TensorFlow 1 on this card, as it is: {command}")


def with_tf1_mode(way: Way, finding: Finding, situation: Situation) -> Way:
    """The way by the mode, where the card is the complaint and the project needs it; or else the way with an offer.

    A program that fails for want of TensorFlow 1 keeps the way to TensorFlow 1 itself, which is the surer cure.
    """
    is_about_card = finding.has_code("gpu-too-new", "tf-cpu-only") and any(map(concerns_environment, finding.cure))
    has_tf1_off_card = is_about_card and (_is_tf1(situation.release) or _has_only_early_code(situation))
    if not (has_tf1_off_card or _leads_to_tf1(way, situation)) or not _is_only_way_to_card(situation):
        return way
    task = Task("tf1-mode", project=situation.made_for or project_folder(situation))
    if has_tf1_off_card and _is_tied_to_tf1(situation):
        return Way(task=task, words=Text(_BY_MODE, tensorflow=show(RELEASE)), installs=(f"tensorflow=={VERSION}",))
    return way._replace(cautions=(*way.cautions, Text(_OFFER, command=task_command(task, situation))))


def _is_tf1(release: Version) -> bool:
    return () < release <= STANDS_FOR


def _has_only_early_code(situation: Situation) -> bool:
    """Whether the project's code allows TensorFlow 1, and its use of Keras rules out the mode's own release."""
    limits = situation.project.limits if situation.project else ()
    of_keras = (each for each in limits if each.is_used and not each.text.startswith("tensorflow."))
    rules_out = any(show(RELEASE) not in each.releases for each in of_keras)
    return rules_out and _is_tf1(min(situation.project_releases, default=()))


def _leads_to_tf1(way: Way, situation: Situation) -> bool:
    """Whether the way sets a program up on TensorFlow 1."""
    if way.task is None or way.task.kind not in ("new", "project") or way.task.packages:
        return False
    if way.task.release:
        return bool(way.task.project or way.task.kind == "project") and _is_tf1(parse(way.task.release)[:2])
    return way.task.kind == "project" and _is_tf1(max(situation.project_releases, default=()))


def _is_only_way_to_card(situation: Situation) -> bool:
    """Whether the card is known to be too new for TensorFlow 1, and to suit the mode's release."""
    pc = situation.pc
    if pc is None or not situation.capability or is_in_tf1_mode(situation.environment):
        return False
    choice = choice_for_mode(pc)
    return choice is not None and not card_doubt(choice.build, situation.capability)


def _is_tied_to_tf1(situation: Situation) -> bool:
    """Whether the user's project is known, and allows TensorFlow 1 but no release that can use the card."""
    releases = situation.project_releases
    if not releases:
        return situation.project is None and bool(situation.made_for)
    assert situation.pc
    return _is_tf1(min(releases)) and not choose_release(situation.pc, releases=releases).gpu
