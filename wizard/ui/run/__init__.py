"""Run my program: the user's script or notebook with its output, a plot of the card, and the verdict."""

import os

from PySide6.QtWidgets import QFileDialog, QWidget

from wizard.i18n import _
from wizard.ui.run.dialog import RunDialog
from wizard.ui.session import Session
from wizard.ui.wishes import is_program

__all__ = ["RunDialog", "is_program", "open_run"]


def open_run(parent: QWidget, session: Session, path: str | None, python: str | None = None) -> RunDialog | None:
    """Open the dialog and start the program. With a folder or no path the user is asked, and may decline."""
    if not path or os.path.isdir(path):
        kinds = _("Scripts and notebooks (*.py *.ipynb)")
        path = QFileDialog.getOpenFileName(parent, _("Run my program"), path or "", kinds)[0]
    if not path:
        return None
    dialog = RunDialog(parent, session, path, python)
    dialog.open()
    return dialog
