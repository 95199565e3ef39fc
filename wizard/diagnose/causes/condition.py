"""Causes that lie in what has befallen an environment's folder."""

from wizard.diagnose import cures
from wizard.diagnose.findings import Cause
from wizard.i18n import N_

UNREADABLE = Cause(
    "environment-unreadable",
    "error",
    N_("You may not read {path}. It may belong to another user, or to an administrator."),
    N_("Ask its owner to let you read it. That is often needed after pip was run with sudo or as an administrator."),
    N_("Or make an environment of your own."),
    cure=(cures.wizard("new"),),
)
HALF_CHANGED = Cause(
    "change-unfinished",
    "error",
    N_("The wizard was stopped while it changed {folder}, so that change is only half made."),
    N_("Let the wizard try again. It first puts everything back as it was."),
    N_("Or undo the wizard's changes to this folder."),
    cure=(cures.wizard("repair"),),
)
MOVED = Cause(
    "environment-moved",
    "warning",
    N_("This environment was moved or copied from {folder}, and some of its files still name that place."),
    N_("Let the wizard mend it where it is now."),
    N_("Or undo the wizard's changes to this folder."),
    cure=(cures.wizard("repair"),),
)
ACTIVATES_OLD_PLACE = Cause(
    "environment-moved",
    "warning",
    N_("This environment was moved from {folder}. After activate, your terminal starts another Python, or none."),
    N_("Write its activate scripts again, which keeps your packages. From now on, type python -m pip in place of pip."),
    N_("Or move the folder back."),
    cure=(cures.command("{base}", "-m", "venv", "--without-pip", "{prefix}"),),
)
HALF_REMOVED = Cause(
    "tf-install-broken",
    "error",
    N_("pip was stopped while it replaced {name}, and has left it half removed."),
    N_("Close every Python and notebook, and install {name} again."),
    cure=(cures.restore("{requirement}"),),
)
