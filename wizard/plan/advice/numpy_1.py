"""Advice for a program that needs NumPy 1, with which the newest TensorFlow crashes."""

from collections.abc import Sequence

from wizard.catalog.builds import may_be_later
from wizard.catalog.numpy_builds import last_with_numpy_1, last_without_numpy_2
from wizard.diagnose.cures import new_environment
from wizard.diagnose.situation import Situation
from wizard.i18n import N_, Text
from wizard.plan.advice.installers import name_of
from wizard.plan.advice.pins import can_both_hold
from wizard.plan.advice.releases import release_way
from wizard.plan.advice.tasks import task_command
from wizard.plan.advice.way import Way
from wizard.versions import show


def is_among(requirements: Sequence[str]) -> bool:
    """Whether one of these rules NumPy 2 out."""
    return any(name_of(each) == "numpy" and not can_both_hold(each, ">=2") for each in requirements)


def way_in_earlier_release(situation: Situation) -> Way:
    """The way to a release that brings NumPy 1 with it, whatever the program's files show."""
    way = release_way(new_environment(show(last_without_numpy_2()), for_program=True, or_older=True), situation)
    why = Text(N_("TensorFlow {tensorflow} crashes with NumPy 1."), tensorflow=show(situation.release))
    return way._replace(cautions=(why, *way.cautions), by_hand_fails=True)


def cautions(situation: Situation) -> tuple[Text, ...]:
    """Warn of going back to NumPy 1, where a log leaves open which TensorFlow is installed."""
    last = last_with_numpy_1()
    if not may_be_later(last, situation.release, situation.python):
        return ()
    task = way_in_earlier_release(situation).task
    words = N_("A TensorFlow after {tensorflow} crashes with NumPy 1. If you have one, run this instead: {command}")
    return (Text(words, tensorflow=show(last), command=task_command(task, situation)),) if task else ()
