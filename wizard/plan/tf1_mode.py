"""A project's environment in TensorFlow 1 mode: what it is planned from, and what the user is told of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from wizard.catalog.tf1_mode import PYTHON, RELEASE, STANDS_FOR, VERSION
from wizard.errors import InputError
from wizard.i18n import N_, Text, _
from wizard.plan.changes import PlannedChange
from wizard.project.model import Needs, Option
from wizard.project.releases import releases_in
from wizard.project.wording import evidence_words
from wizard.versions import show

_MOST_OBSTACLES = 5


@dataclass(frozen=True)
class TurnOnTf1Mode(PlannedChange):
    @property
    def text(self) -> Text:
        words = N_("Turn on TensorFlow 1 mode: programs there get the names of TensorFlow 1.15, with its tf.contrib")
        return Text(words)


def written_for(needs: Needs) -> Option | None:
    """Give the newest TensorFlow 1 that a project allows; None where it allows none, or there is no project."""
    options = (option for option in needs.options_on("linux") if option.release <= STANDS_FOR)
    return next(options, None) if needs.path else None


def as_in_mode(needs: Needs) -> Needs:
    """Give the needs with the mode's TensorFlow in place of their own. InputError where they allow no TensorFlow 1."""
    if written_for(needs) is None:
        raise InputError(_("This project is not written for TensorFlow 1, so TensorFlow 1 mode is of no use to it."))
    return replace(needs, options=(Option("linux", VERSION, (PYTHON,)), Option("windows", VERSION, (PYTHON,))))


def obstacles(needs: Needs) -> tuple[Text, ...]:
    """Say what the code uses that the mode lacks. A pin is no obstacle: most code for 1.x runs on 1.15."""
    # Keras is a package of its own, and comes in the version of the project's day.
    used = (each for each in needs.evidence if each.kind == "code" and each.text.startswith("tensorflow."))
    dropped = [each for each in used if not each.overruled and STANDS_FOR not in releases_in(each.specifier)]
    words = N_("{place} uses {name}, which TensorFlow 1 mode lacks.")
    gaps = [Text(words, place=each.place.words, name=each.module) for each in needs.tf1_mode_gaps]
    return (*map(evidence_words, dropped), *gaps)[:_MOST_OBSTACLES]


def cautions(needs: Needs) -> Iterator[Text]:
    """Say what the mode is, and where this project may fail in it."""
    words = N_(
        "Your code runs on TensorFlow {tensorflow}, which stands in for TensorFlow 1. Most programs need no change. "
        "If yours fails, TensorFlow 1 itself can still run it on the processor."
    )
    yield Text(words, tensorflow=show(RELEASE))
    yield from obstacles(needs)
