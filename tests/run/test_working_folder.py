"""Finding the folder from which a program's missing file is there."""

import pytest

from wizard.run.working_folder import BetterFolder, better_folder

MISSING = "FileNotFoundError: [Errno 2] No such file or directory: '{}'"


@pytest.fixture
def paper(tmp_path):
    for name in ("paper/.git/HEAD", "paper/data/my set.h5", "paper/src/train.py", "outside.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path / "paper"


@pytest.mark.parametrize(
    "error",
    [
        MISSING,
        "FileNotFoundError: [WinError 3] The system cannot find the path specified: '{}'\r",
        "OSError: Unable to open file (unable to open file: name = '{}', errno = 2, error message = 'No such file')",
        "OSError: {} not found.",
        "tensorflow.python.framework.errors_impl.NotFoundError: {}; No such file or directory",
        "OSError: No file or directory found at {}",
        "ValueError: File not found: filepath={}. Please ensure the file is an accessible `.keras` zip file.",
    ],
)
def test_each_librarys_message_leads_to_the_folder(paper, error):
    found = better_folder(
        f"Epoch 1\n{error.format('data/my set.h5')}\n", str(paper / "src/train.py"), str(paper / "src")
    )
    assert found == BetterFolder(str(paper), "data/my set.h5")


@pytest.mark.parametrize(
    ("output", "used"),
    [
        (MISSING.format("data/absent.h5"), "src"),
        (MISSING.format("outside.txt"), "src"),
        (MISSING.format("data/my set.h5"), "."),
        (MISSING.format("data/my set.h5") + "\nKeyError: 'loss'", "src"),
        (MISSING.format("nul\0" + "x" * 9000), "src"),
    ],
)
def test_no_folder_is_named_unless_the_last_error_would_go_away_within_the_project(paper, output, used):
    assert better_folder(output, str(paper / "src/train.py"), str(paper / used)) is None
