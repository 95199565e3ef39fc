"""A file or folder that a program did not find: its path, and what the log alone shows to be wrong with it."""

import re
from dataclasses import dataclass

from wizard.i18n import N_, Text

_LONGEST_LINE = 1000
_LONGEST_FRAME = 600
_AS_PYTHON_QUOTES_IT = re.compile(r"""\[(?:Errno (?:2|22)|WinError (?:2|3|123))\] [^']*: b?['"](.+)['"]$""")
_PATHS = (
    r"""(?:No such file or directory|cannot find the (?:path|file) specified|does not exist): b?['"](.+)['"]$""",
    r"name = '(.+)', errno = 2\b",  # h5py
    r"^(?:OS|FileNotFound)Error: (.+) not found\.$",  # NumPy
    r"NotFoundError: (?:\{\{function_node \S+\}\} )?(.+); No such file or directory(?: \[Op:\w+\].*)?$",  # TensorFlow
    r"(?:No file or directory found at|Could not find directory) (.+)$",  # Keras
    r"File not found: filepath=(.+?)\. Please",
    r"SavedModel file does not exist at: (.+)[/\\]\{saved_model",
    r"^ValueError: Could not open '(.+?)'\.",  # TensorFlow Lite
)
_ESCAPES_ONLY = re.compile(r"(?:[^\\]|\\[\\tnrx])*")
_DRIVE = re.compile(r"([A-Za-z]):/")
_WRITES = re.compile(r"""\.mkdir\(|self\.baseFilename|open\(.*["'][wax][bt+]{0,2}["']""")
_MORE_WORDS = re.compile(r":(?![/\\])|\N{FULLWIDTH COLON}")
_JUPYTER_LINE = re.compile(r"^-+> .*", re.MULTILINE)

NOT_THERE = N_(
    "The program cannot find {path}. Check that path in its code or settings. "
    "A repository often leaves out its dataset and trained model, so look in its README for a download."
)
BACKSLASH_MISREAD = N_(
    "Python reads a backslash in a path as the start of a special character, such as \\t or \\n. "
    "In that path, write / in place of every backslash. Windows accepts that too."
)
_ON_A_DRIVE = N_(
    "That is a Windows path, and the program ran on Linux. In WSL2, write it as: {path}\n"
    "If it is from another PC, change it to where the file is on this one."
)
_WITH_BACKSLASHES = N_("Only Windows accepts backslashes in a path. Write it as: {path}")
_NO_FOLDER = N_(
    "The program cannot save {path}, because the folder {folder} is not there. "
    "Create that folder or change the path, and run it again."
)


@dataclass(frozen=True)
class MissingPath:
    """A path that an error names as not being there."""

    path: str
    """As the message has it."""
    is_written: bool = False
    """Whether the program was about to create it, so that it is the folder above that is missing."""
    has_special_character: bool = False
    """Whether Python has turned a backslash in it, and the letter after that, into a tab or the like."""

    @property
    def with_slashes(self) -> str:
        """The path with one / wherever it has backslashes, which Python's messages double."""
        return re.sub(r"\\+", "/", self.path)

    def advice(self, on_linux: bool) -> Text:
        """Say what to change, as far as the path itself shows that."""
        path = self.with_slashes
        if self.has_special_character:
            return Text(BACKSLASH_MISREAD)
        if on_linux and (drive := _DRIVE.match(path)):
            return Text(_ON_A_DRIVE, path=f"/mnt/{drive[1].lower()}/{path[drive.end() :]}")
        if on_linux and path != self.path:
            return Text(_WITH_BACKSLASHES, path=path)
        folder = path.rstrip("/").rpartition("/")[0]
        if self.is_written and folder:
            return Text(_NO_FOLDER, path=path, folder=folder)
        return Text(NOT_THERE, path=path)


def missing_path(text: str, position: int) -> MissingPath | None:
    """Read the error on the line that holds this position. None where it names no missing path."""
    start = text.rfind("\n", 0, position) + 1
    if position - start > _LONGEST_LINE:  # the log has lost its line breaks
        return None
    line = text[start : start + _LONGEST_LINE].partition("\n")[0].strip()
    quoted = _AS_PYTHON_QUOTES_IT.search(line)
    if quoted and _has_special_character(quoted[1]):
        return MissingPath(quoted[1], has_special_character=True)
    found = next(filter(None, (re.search(pattern, line) for pattern in _PATHS)), None)
    if found is None and line.startswith("FileNotFoundError"):  # Windows words it in its own language
        found = quoted
    source = _line_of_source(text, start)
    # A command that is not installed, or a package's own file, is no matter of the program's paths.
    if found is None or "child_exception_type" in source or "-packages" in found[1]:
        return None
    if _MORE_WORDS.search(found[1]):  # the window would offer what follows as a command
        return None
    return MissingPath(found[1], is_written=bool(_WRITES.search(source)))


def _has_special_character(quoted: str) -> bool:
    """A web page may have halved a path's backslashes, but then they also stand before other letters."""
    return bool(_ESCAPES_ONLY.fullmatch(quoted)) and "\\" in quoted.replace("\\\\", "")


def _line_of_source(text: str, error_start: int) -> str:
    """Give the code that raised the error, as the traceback above shows it."""
    frame = text[max(0, error_start - _LONGEST_FRAME) : error_start]
    with_words = [line for line in frame.splitlines() if line.strip("^~ \t")]
    return "".join((_JUPYTER_LINE.findall(frame) or with_words)[-1:])
