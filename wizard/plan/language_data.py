"""NLTK's data and spaCy's models for a project. Each package's own downloader fetches them into the environment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wizard.i18n import N_, Text
from wizard.plan.changes import PlannedChange
from wizard.plan.job import Job
from wizard.project.model import LanguageData
from wizard.quoting import command_line

_TITLES = {"nltk": "NLTK", "spacy": "spaCy"}


@dataclass(frozen=True)
class DownloadLanguageData(PlannedChange):
    package: str
    data: tuple[LanguageData, ...]

    @property
    def text(self) -> Text:
        words = N_("Let {package} download its language data from GitHub, on top of the size below: {list}")
        return Text(words, package=_TITLES[self.package], list=", ".join(each.name for each in self.data))


def planned_downloads(data: Sequence[LanguageData]) -> Iterator[DownloadLanguageData]:
    for package in _TITLES:
        if own := tuple(each for each in data if each.package == package):
            yield DownloadLanguageData(package, own)


def download_command(job: Job, data: LanguageData) -> str:
    """Give the package's own command for this data, as its documentation has it."""
    downloader = ("nltk.downloader",) if data.package == "nltk" else ("spacy", "download")
    return command_line(job.os, job.python, "-m", *downloader, data.name)


def left_out(job: Job, data: LanguageData) -> Text:
    """Word the caution for data that a set-up from a lock file or a classroom folder does not bring."""
    words = N_("The language data {name} is not included. To download it, run: {command}")
    return Text(words, name=data.name, command=download_command(job, data))
