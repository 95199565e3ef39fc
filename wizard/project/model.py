"""What a project needs, as frozen data that round-trips through JSON."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from wizard.catalog.table import software_os
from wizard.i18n import N_, Text, Words
from wizard.snapshot import OsName
from wizard.versions import Version, parse

Subject = Literal["tensorflow", "python"]
Kind = Literal["asked", "pin", "companion", "code", "model", "optional", "hint"]
"""Where a piece of evidence comes from, the strongest first. docs/projects.md says what each covers."""
SourceKind = Literal["index", "url", "local", "channel"]
Problem = Literal["unreadable", "too-large", "malformed", "not-utf-8", "line", "missing", "too-many", "git-lfs"]
_LOG_IN_ON_IMPORT = ("kaggle",)
"""Importing these reads the user's key, and fails where there is none."""


@dataclass(frozen=True)
class Place:
    """A place in a project's files."""

    file: str = ""
    """Relative to the project's folder, with forward slashes. Empty for what the user asked for."""
    line: int = 0
    """From 1, and within the cell in a notebook. 0 stands for the whole file."""
    cell: int = 0

    @property
    def words(self) -> Words:
        if self.cell:
            return Text(N_("{file}, cell {cell}, line {line}"), file=self.file, cell=self.cell, line=self.line)
        if self.line:
            return Text(N_("{file}, line {line}"), file=self.file, line=self.line)
        return self.file


@dataclass(frozen=True)
class Evidence:
    """One thing that says which versions of TensorFlow, or of Python, a project can use."""

    subject: Subject
    kind: Kind
    specifier: str
    """The versions that it allows, as pip writes them: ">=1.13,<2"."""
    text: str
    """The requirement or the name, as the file has it."""
    place: Place = Place()
    marker: str = ""
    """The systems or Pythons to which it applies; empty for all."""
    files: int = 1
    """How many files say the same. `place` is in the first of them."""
    overruled: bool = False
    """Whether it cannot be met together with stronger evidence."""


@dataclass(frozen=True)
class Option:
    """One TensorFlow release that the project allows, on one system."""

    os: Literal["windows", "linux"]
    tensorflow: str
    """The newest patch that is allowed, such as 2.4.1."""
    pythons: tuple[str, ...]
    """The allowed Pythons for which it has a wheel, the best first."""

    @property
    def release(self) -> Version:
        return parse(self.tensorflow)[:2]


@dataclass(frozen=True)
class Package:
    """A package that the project asks for, or whose module it imports."""

    name: str
    """In its normal form: lower case, with hyphens."""
    specifier: str = ""
    place: Place = Place()
    extras: tuple[str, ...] = ()
    marker: str = ""
    url: str = ""
    """An address or folder from which it is built, in place of the index."""
    origin: Literal["pip", "conda", "import"] = "pip"
    """A conda package's name and version are the nearest on the index. "import" is a package that no file lists."""
    optional: bool = False
    """Whether it is only in an extra, a development group or a file for one."""

    @property
    def requirement(self) -> str:
        """The line for a requirements file."""
        extras = f"[{','.join(self.extras)}]" if self.extras else ""
        version = f" @ {self.url}" if self.url else self.specifier
        marker = f" ; {self.marker}" if self.marker else ""
        return self.name + extras + version + marker


@dataclass(frozen=True)
class Import:
    """A module from outside the project that its code imports."""

    module: str
    place: Place
    package: str = ""
    """Empty where the wizard does not know which package has it. It never guesses."""
    optional: bool = False
    """Whether the code goes on without it, as in a try block."""

    @property
    def is_unknown(self) -> bool:
        """Whether the code cannot do without it, and no package of the index is known to have it."""
        return not self.package and not self.optional


@dataclass(frozen=True)
class Source:
    """Somewhere other than the usual index from which the project installs. The user must agree to each."""

    kind: SourceKind
    address: str
    """Without any user name or password."""
    place: Place


@dataclass(frozen=True)
class GitHubPackage:
    """A package whose code comes from a repository on GitHub."""

    name: str
    """In its normal form. It is the repository's, unless the project gives another."""
    repository: str
    """As owner/name."""
    revision: str
    """A branch, a tag, a commit or HEAD."""
    source: Source
    folder: str = ""
    """Where the package lies in the repository; empty for the top."""

    def is_named_like(self, module: str) -> bool:
        return self.name.replace("-", "") == module.lower().replace("_", "")


@dataclass(frozen=True)
class LanguageData:
    """One of NLTK's corpora or spaCy's models, which the package downloads when it is told to."""

    package: Literal["nltk", "spacy"]
    name: str
    place: Place


@dataclass(frozen=True)
class Unread:
    """A file or a line that could not be read."""

    place: Place
    problem: Problem
    detail: str = ""


@dataclass(frozen=True)
class Needs:
    """All that was read from a project, and what follows from it."""

    path: str = ""
    """The project's folder or file. Empty where only a version was asked for."""
    options: tuple[Option, ...] = ()
    """The newest first. Empty only where a pin names a version that does not exist for a PC."""
    evidence: tuple[Evidence, ...] = ()
    """The strongest first."""
    packages: tuple[Package, ...] = ()
    """What to install beside TensorFlow."""
    constraints: tuple[Package, ...] = ()
    """Versions that hold if the package gets installed: lock files and pip's -c."""
    tensorflow_packages: tuple[Package, ...] = ()
    """The lines for TensorFlow itself and for its parts, which come with the chosen release."""
    nvidia_packages: tuple[Package, ...] = ()
    """The lines for CUDA and cuDNN, which the wizard supplies."""
    left_out: tuple[Package, ...] = ()
    """Extras that the code does not import, another system's packages, and conda's that the index may not have."""
    imports: tuple[Import, ...] = ()
    sources: tuple[Source, ...] = ()
    unread: tuple[Unread, ...] = ()
    files_read: int = 0
    own_packages: tuple[str, ...] = ()
    """The folders of the project's own packages that its scripts expect to be installed, like a Place's file."""
    last_changed: str = ""
    """When its code was last changed, as YYYY-MM-DD. Empty where that is unknown."""
    newest_then: str = ""
    """The newest TensorFlow release of that day, such as 2.3."""
    python_2: Place | None = None
    """The first sign of code that Python 3 cannot run as it stands."""
    own_modules: tuple[str, ...] = ()
    """The project's other modules that its code imports from another folder, without .py."""
    used_unimported: tuple[str, ...] = ()
    """The packages that the code needs without importing them, as plot_model needs pydot."""
    top: str = "."
    """The highest folder with code that was read, like a Place's file."""
    from_github: tuple[GitHubPackage, ...] = ()
    """The packages that set-up takes from there. Their addresses are among the `sources`."""
    language_data: tuple[LanguageData, ...] = ()
    imported_names: tuple[str, ...] = ()
    """Some of what the code takes from within its `modules`, such as deepface.DeepFace."""
    cython_files: tuple[str, ...] = ()
    """Its own code that must be compiled before it can be imported."""
    own_name: str = ""
    """The name by which its code imports its top folder, where it does so."""
    hosted_import: Import | None = None
    """An import that works only on Colab's or Kaggle's servers."""
    build_scripts: tuple[str, ...] = ()
    """The setup.py files that compile its `cython_files`."""
    tf1_mode_gaps: tuple[Import, ...] = ()
    """The first use of each part of TensorFlow 1 that TensorFlow 1 mode lacks."""
    used: tuple[Evidence, ...] = ()
    """All that the code and the saved models say. `evidence` lacks what a pin has made needless."""
    card_number: Place | None = None
    """The first line that may ask for another card than the first."""
    hides_card: Place | None = None
    """The first line that hides every card from its program."""
    webcam: Place | None = None
    """The first line that opens a camera."""
    windows_import: Import | None = None
    """The first import that only Windows has, or that controls the desktop."""
    other_backend: Place | None = None
    """The first line that sets Keras to compute with something other than TensorFlow."""
    old_history_key: Place | None = None
    """The first line that reads history["acc"], which TensorFlow 2 calls "accuracy"."""

    def options_on(self, os: OsName) -> tuple[Option, ...]:
        return tuple(option for option in self.options if option.os == software_os(os))

    @property
    def needs_windows(self) -> bool:
        """Whether a part of it would not work in WSL2."""
        return bool(self.webcam or self.windows_import)

    @property
    def modules(self) -> tuple[str, ...]:
        """The modules to import after installing."""
        return tuple(each.module for each in self.imports if not each.optional and each.module not in _LOG_IN_ON_IMPORT)

    @property
    def unknown_imports(self) -> tuple[Import, ...]:
        """The imports that the code cannot do without, and for which no package is known."""
        supplied = {each.name for each in self.language_data}
        supplied |= {name.partition("-")[0] for name in self.used_unimported}  # as bert-tensorflow has bert
        needed = (each for each in self.imports if each.is_unknown and each.module not in supplied)
        return tuple(each for each in needed if not any(other.is_named_like(each.module) for other in self.from_github))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
