"""A cure that has been fitted to a situation."""

from typing import NamedTuple

from wizard.diagnose.cures import Task
from wizard.i18n import N_, Text

NEW_FOR_THIS_PC = N_("Let the wizard set up a new environment, with the Python and TensorFlow that suit this PC.")
NEW_WITH_RELEASE = N_("Let the wizard set up TensorFlow {tensorflow} in a new environment, with all that it needs.")
REPAIR_ANY_RELEASE = N_(
    "Let the wizard repair this environment: it reads your TensorFlow's version and adds what fits."
)
PIP_REFUSES = Text(N_("This Python belongs to the system, and pip refuses to change it."))
ONLY_THIS_TERMINAL = Text(N_("The variable holds in that terminal only, so start your program or Jupyter from there."))


class Way(NamedTuple):
    """How to carry a cure out: by typing, by the wizard, or by either."""

    commands: tuple[str, ...] = ()
    task: Task | None = None
    words: Text | None = None
    """Says what it does, where the finding's own first fix does not."""
    installs: tuple[str, ...] = ()
    """The requirements that hold afterwards, to compare with a project's."""
    cautions: tuple[Text, ...] = ()
    by_hand_fails: bool = False
    """Whether the finding's own first fix would do harm here, and so must not stay as a second."""


BY_GUIDE = Way(task=Task("guide"), cautions=(Text(N_("The wizard's window takes you through this, step by step.")),))
"""For what only the user can install, such as a cuDNN from behind NVIDIA's login."""
