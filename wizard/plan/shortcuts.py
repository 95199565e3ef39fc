"""The menu entries that open a private environment, and the folder in which they start."""

from wizard.installed_files import Marker
from wizard.plan.folders import NOTEBOOKS, USUAL_NAME, environment_at, folder_name, python_in, terminal_launcher
from wizard.plan.job import Shortcut
from wizard.plan.project_paths import project_folder
from wizard.quoting import join
from wizard.snapshot import Snapshot

_IN_DOCUMENTS = "TensorFlow notebooks"
# The browser is Windows', and cannot open the Linux file that Jupyter would send it through.
_JUPYTER_IN_WSL = (
    "--ServerApp.use_redirect_file=False",
    "--ServerApp.browser=rundll32.exe url.dll,FileProtocolHandler %s",
    "--allow-root",
)


def shortcuts_for(snapshot: Snapshot, prefix: str, extras: bool, marker: Marker | None = None) -> tuple[Shortcut, ...]:
    """Give the terminal's entry, and with the extras JupyterLab's. `marker` is for an environment yet to be made."""
    os = snapshot.os
    name = _short_name(snapshot, prefix)
    existing = environment_at(snapshot, prefix)
    marker = marker or (existing and existing.marker) or Marker()
    if marker.spec.project:
        folder = project_folder(marker.spec.project)
    elif extras:
        folder = notebook_folder(snapshot, prefix, marker)
    else:
        folder = prefix
    terminal = Shortcut(f"TensorFlow Terminal ({name})", (terminal_launcher(os, prefix),), folder)
    if not extras:
        return (terminal,)
    options = _JUPYTER_IN_WSL if os == "wsl" else ()
    command = (python_in(os, prefix), "-m", "jupyterlab", *options)
    return terminal, Shortcut(f"TensorFlow JupyterLab ({name})", command, folder)


def notebook_folder(snapshot: Snapshot, prefix: str, marker: Marker) -> str:
    """Give the folder of an environment's notebooks: in Documents, wherever that is now, or else inside it."""
    if marker.notebooks and snapshot.system.documents:
        is_forecast_for_wsl = snapshot.os == "wsl" and not snapshot.system.documents.startswith("/")
        os = "windows" if is_forecast_for_wsl else snapshot.os
        return join(os, snapshot.system.documents, *marker.notebooks.split("/"))
    return join(snapshot.os, prefix, NOTEBOOKS)


def place_in_documents(snapshot: Snapshot, prefix: str, origin: Marker | None) -> str:
    """Give Marker.notebooks for an environment with the extras. One that has its notebooks already keeps them there."""
    if origin and origin.spec.extras:
        return origin.notebooks
    return f"{_IN_DOCUMENTS}/{_short_name(snapshot, prefix)}" if snapshot.system.documents else ""


def _short_name(snapshot: Snapshot, prefix: str) -> str:
    """Name the environment so that it differs from the others in the menu."""
    folder = folder_name(prefix)
    if snapshot.distribution is None:
        return folder
    return snapshot.distribution if folder == USUAL_NAME else f"{snapshot.distribution}, {folder}"
