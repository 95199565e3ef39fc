"""Whether a PC has a use for TensorFlow 1 mode."""

from wizard.catalog.tf1_mode import RELEASE, STANDS_FOR
from wizard.diagnose.choice import Choice, choose_release
from wizard.snapshot import Snapshot


def choice_for_mode(snapshot: Snapshot) -> Choice | None:
    """Give the mode's release, if the wizard can set it up for a card that TensorFlow 1 cannot use."""
    if choose_release(snapshot, releases=[STANDS_FOR]).gpu:
        return None
    choice = choose_release(snapshot, releases=[RELEASE])
    return choice if choice.gpu and choice.recipe else None
