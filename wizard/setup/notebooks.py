"""The first notebook in the user's Documents. It is the wizard's to take back only until the user changes it."""

import contextlib
import hashlib
import logging
from dataclasses import replace

from wizard.host.base import Host
from wizard.host.disk.access import DRAFT_SUFFIX
from wizard.i18n import N_, Text
from wizard.plan.folders import NOTEBOOKS
from wizard.plan.job import Job
from wizard.quoting import join
from wizard.setup.environment_files import FIRST_NOTEBOOK, first_notebook
from wizard.setup.journal import Entry, Journal

_log = logging.getLogger(__name__)


def add_notebook(host: Host, journal: Journal, job: Job) -> Job:
    """Put the first notebook into Documents, unless a file of that name is there, and give the job to go on with.

    `host` is the machine that the wizard runs on, whose Documents serves an environment in WSL too.
    Documents may be closed to programs, as by Windows' ransomware protection. The job then keeps its notebooks inside
    the environment.
    """
    if not (job.notebooks and job.marker):
        return job
    folder = host.path.join(host.documents(), *job.marker.notebooks.split("/"))
    try:
        _write_notebook(host, journal, job, folder)
    except OSError as error:
        _log.warning("The notebooks stay inside the environment: %s", error)
        return _with_notebooks_inside(job)
    return job


def remove_notebook(host: Host, journal: Journal, entry: Entry) -> list[Text]:
    """Delete a notebook that is as the wizard wrote it, and the empty folders. Gives a note on what stays."""
    if any(each.subject == entry.subject for each in journal.entries if each != entry):
        return []  # another environment of the same name still starts there
    if _hash_of(host.read_text(entry.subject)) == entry.sha256:
        host.changes.delete(entry.subject)
    host.changes.delete(entry.subject + DRAFT_SUFFIX)
    host.changes.remove_empty(entry.made_folders)
    folder = host.path.dirname(entry.subject)
    return [Text(N_("Your notebooks stay in {folder}"), folder=folder)] if host.list_folder(folder) else []


def _write_notebook(host: Host, journal: Journal, job: Job, folder: str) -> None:
    path = host.path.join(folder, FIRST_NOTEBOOK)
    text = first_notebook(job)
    earlier = [each for each in journal.entries if each.kind == "notebook"]
    at_path = [each for each in earlier if each.subject == path]
    own = next((each for each in at_path if (each.place, each.distribution) == (job.prefix, job.distribution)), None)
    made = _made_folders(host, folder, earlier)
    entry = Entry("notebook", "private", job.prefix, path, made, distribution=job.distribution, done=True)
    if host.is_file(path):
        if at_path and not own:  # another environment's, which the last of them takes along
            journal.add(replace(entry, sha256=at_path[0].sha256))
        return
    entry = replace(entry, sha256=_hash_of(text))
    if own:
        journal.update(own, entry)
    else:
        journal.add(entry)
    try:
        host.changes.write_text(path, text)
    except OSError:
        with contextlib.suppress(OSError):
            host.changes.remove_empty(made)
        journal.drop(entry)
        raise


def _made_folders(host: Host, folder: str, earlier: list[Entry]) -> tuple[str, ...]:
    """List the folders on the way that the wizard makes or has made, so that the last notebook to go takes them."""
    above = [made for each in earlier for made in each.made_folders if host.path.join(folder, "").startswith(made)]
    return tuple(sorted({*host.changes.probe(folder).missing, *above}, key=len, reverse=True))


def _with_notebooks_inside(job: Job) -> Job:
    inside = join(job.os, job.prefix, NOTEBOOKS)
    shortcuts = tuple(replace(each, folder=inside) if each.folder == job.notebooks else each for each in job.shortcuts)
    marker = job.marker and replace(job.marker, notebooks="")
    return replace(job, notebooks=None, shortcuts=shortcuts, marker=marker)


def _hash_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
