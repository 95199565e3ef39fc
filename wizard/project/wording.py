"""Evidence and reading problems as sentences."""

from wizard.i18n import N_, Text
from wizard.project.model import Evidence, Problem, Unread
from wizard.project.releases import describe

_PROBLEMS: dict[Problem, str] = {
    "unreadable": N_("{place} cannot be opened: {detail}"),
    "too-large": N_("{place} is too large for a file of its kind ({detail} MB)."),
    "malformed": N_("{place} is empty or damaged, or is not what its name says."),
    "not-utf-8": N_("{place} is not UTF-8 text, which Python and Jupyter need. Save it again as UTF-8."),
    "line": N_("{place} is not a package or version that the wizard understands."),
    "missing": N_("{place} names the file {detail}, which is not there."),
    "too-many": N_("There are too many files, so reading stopped at {place}. Choose the folder that holds the code."),
    "git-lfs": N_(
        "{place} is only a pointer: the project's large files have not been downloaded. In a cloned folder, install "
        "Git LFS and run git lfs pull. Otherwise download each from its own page on GitHub, and put it in its place."
    ),
}


def evidence_words(evidence: Evidence) -> Text:
    """Say what one piece of evidence shows: "train.py, line 12, needs TensorFlow 1 (tensorflow.contrib)"."""
    if evidence.subject == "python":
        versions = f"Python {evidence.specifier.removeprefix('==').removesuffix('.*')}"
    else:
        versions = f"TensorFlow {describe(evidence.specifier)}"
    if evidence.kind == "asked":
        template = N_("You asked for {versions}.")
    elif evidence.kind == "hint":
        template = N_("{place} was used with {versions}.")
    elif evidence.kind == "model":
        template = N_("{place} was saved by {text}, and needs {versions}.")
    else:
        template = N_("{place}, needs {versions} ({text})")
    text = f"{evidence.text}; {evidence.marker}" if evidence.marker else evidence.text
    return Text(template, place=evidence.place.words, versions=versions, text=text)


def unread_words(unread: Unread) -> Text:
    return Text(_PROBLEMS[unread.problem], place=unread.place.words, detail=unread.detail)
