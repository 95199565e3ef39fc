"""What to say where a project is bound for WSL2, and a part of it works only on Windows itself."""

from collections.abc import Iterator

from wizard.diagnose import cures
from wizard.diagnose.findings import Cause, Finding
from wizard.i18n import N_, Text
from wizard.project.model import Needs

_WEBCAM = N_("{place} opens a webcam, and WSL2 has none.")
_MODULE = N_("{place} imports {module}, which does not work in WSL2 as it does on Windows.")
NEEDS_WINDOWS = Cause(
    "project-needs-windows",
    "warning",
    N_("A part of this project will not work in WSL2."),
    N_("Run that part on Windows itself, in a second environment that uses the processor."),
    cure=(cures.wizard("processor", project="{project}"),),
)


def wsl_findings(needs: Needs) -> Iterator[Finding]:
    if ties := list(ties_to_windows(needs)):
        yield NEEDS_WINDOWS(*ties, project=needs.path)


def wsl_cautions(needs: Needs) -> Iterator[Text]:
    """Say the same as the finding, for a plan that is about to be carried out."""
    words = N_("{reason} Run that part on Windows itself, in a second environment.")
    return (Text(words, reason=tie) for tie in ties_to_windows(needs))


def ties_to_windows(needs: Needs) -> Iterator[Text]:
    """Name the lines that need Windows itself."""
    if needs.webcam:
        yield Text(_WEBCAM, place=needs.webcam.words)
    if tie := needs.windows_import:
        yield Text(_MODULE, place=tie.place.words, module=tie.module)
