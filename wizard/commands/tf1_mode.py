"""The option --tf1-mode, which `setup` and `download` share."""

from argparse import Namespace

from wizard.errors import InputError
from wizard.i18n import _

_ALSO_CHOOSE_TENSORFLOW = ("tensorflow", "lock", "offline")


def refuse_misplaced_tf1_mode(options: Namespace) -> None:
    given = {name for name, value in vars(options).items() if value not in (None, False)}
    if "tf1_mode" in given and ("project" not in given or not given.isdisjoint(_ALSO_CHOOSE_TENSORFLOW)):
        raise InputError(_("--tf1-mode goes with --project, and not with --tensorflow, --lock or --offline."))
