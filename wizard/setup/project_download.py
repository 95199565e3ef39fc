"""Puts a project's environment into a classroom folder, as its files and a lock file."""

import os
from dataclasses import replace

from wizard.errors import SetupError
from wizard.i18n import N_, Text, _
from wizard.installed_files import EnvironmentSpec
from wizard.plan.classroom import USUAL_PC
from wizard.plan.github import left_out
from wizard.plan.lock_file import SUFFIX, lock_file_of
from wizard.plan.project import project_job, resolved_job
from wizard.plan.project_paths import folder_name_for
from wizard.plan.wishes import ProjectWish
from wizard.project import read_project
from wizard.setup.context import SetupContext
from wizard.setup.failures import explained
from wizard.setup.offline import download_all
from wizard.setup.project_look_up import look_up_files
from wizard.setup.resolve import complete_pins
from wizard.setup.solver import open_solver


def download_project(context: SetupContext, folder: str, spec: EnvironmentSpec) -> tuple[str, tuple[Text, ...]]:
    """Fetch what Windows PCs need for a project. Returns the lock file's path, and what the teacher should know."""
    assert spec.project
    job = project_job(USUAL_PC, spec, read_project(spec.project, spec.tensorflow))
    wish = job.wish
    assert isinstance(wish, ProjectWish)
    with open_solver(context) as solver:
        lock, wheels, cautions = look_up_files(solver, wish)
    reason = Text(N_("A classroom folder holds only packages from the package index."))
    cautions += [left_out(job, each, reason) for each in wish.needs.from_github]
    job = resolved_job(job, wish, lock, wheels, cautions)
    pins = complete_pins(context, job.pins)
    download_all(context, folder, lock.recipe, pins=pins)
    path = _lock_in(folder, spec.project)
    with explained():
        context.local.changes.write_text(path, lock_file_of(lock.recipe, lock.gpu, pins, spec.tf1_mode).text())
    return path, job.cautions


def spec_for_project_folder(folder: str, spec: EnvironmentSpec) -> EnvironmentSpec:
    """Name the lock file that a classroom folder has for the spec's project, since nothing can be looked up."""
    if spec.lock or not spec.project:
        return spec
    path = _lock_in(folder, spec.project)
    if not os.path.isfile(path):
        words = _("{path} does not hold this project. Add it with: tf-gpu-wizard download DIR --project PATH")
        raise SetupError(words.format(path=folder))
    return replace(spec, lock=path)


def _lock_in(folder: str, project: str) -> str:
    return os.path.join(folder, folder_name_for(project) + SUFFIX)
