"""A project's packages from GitHub. They are unpacked and never built, so no install script of theirs runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wizard.i18n import N_, Text, Words
from wizard.plan.changes import PlannedChange
from wizard.plan.job import GitHubArchive, Job, described
from wizard.plan.project_paths import path_within
from wizard.project.model import GitHubPackage
from wizard.quoting import command_line

FOLDER = "tf-gpu-wizard-github"
"""It is in site-packages, and holds one folder for each archive."""


@dataclass(frozen=True)
class TakeFromGitHub(PlannedChange):
    package: GitHubPackage

    @property
    def text(self) -> Text:
        words = N_("Download {name} from github.com/{repository}, as {place} needs it")
        package = self.package
        return Text(words, name=package.name, repository=package.repository, place=package.source.place.words)


def with_archives(job: Job, archives: Sequence[GitHubArchive]) -> Job:
    """Give the job that also unpacks these, and lets programs import their modules."""
    # Relative to site-packages, so that they are still found after the environment has moved.
    modules = [f"{FOLDER}/{archive.stem}/{name}" for archive in archives for name, _path in archive.modules]
    download = job.size.download + sum(archive.size for archive in archives)
    job = replace(
        job,
        github=tuple(archives),
        own_packages=(*modules, *job.own_packages),
        size=job.size._replace(download=download),
    )
    return described(job, [*job.planned, *(TakeFromGitHub(archive.package) for archive in archives)])


def folder_of(job: Job, archive: GitHubArchive) -> str:
    return path_within(job.os, job.site_packages, f"{FOLDER}/{archive.stem}")


def left_out(job: Job, package: GitHubPackage, reason: Words) -> Text:
    """Word the caution for a package that the wizard does not take."""
    words = N_("{name} is not taken from GitHub. {reason} If you trust it, run: {command}")
    if package.source.place.file.endswith(".gitmodules"):
        command = "git submodule update --init"
    else:
        command = command_line(job.os, job.python, "-m", "pip", "install", package.source.address)
    return Text(words, name=package.name, reason=reason, command=command)
