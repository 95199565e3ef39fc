"""Finding in the project the file that its program missed under another path."""

import os

import pytest

from wizard.run import missing_file
from wizard.run.missing_file import note_on_missing_file

FILES = (
    "README.md", "src/train.py", "models/best.h5", "Images/cat.jpg", "archive/flowers/train/1.jpg", "logs/val/events",
    "a/labels.csv", "b/labels.csv", "faces.zip", "faces/.gitkeep", "Images.zip", "words.txt.gz", ".git/lost.txt",
    "../outside.txt",
)  # fmt: skip


@pytest.fixture
def note_for(tmp_path):
    paper = tmp_path / "paper"
    for name in FILES:
        (paper / name).parent.mkdir(parents=True, exist_ok=True)
        (paper / name).touch()

    def note(path, source="load(path)"):
        output = f"    {source}\nFileNotFoundError: [Errno 2] No such file or directory: {path!r}\n"
        words = note_on_missing_file(output, str(paper / "src/train.py"), str(paper / "src"))
        return words and str(words)

    return note


@pytest.mark.parametrize(
    ("path", "found"),
    [
        (r"C:\Users\kim\paper\models\best.h5", "../models/best.h5"),
        ("/home/kim/best.h5", "../models/best.h5"),
        ("/srv/images/", "../Images"),
        ("images/Cat.JPG", "../Images/cat.jpg"),
        ("./flowers/train", "../archive/flowers/train"),
        ("/srv/b/labels.csv", "../b/labels.csv"),
    ],
)
def test_the_path_that_works_is_given(note_for, path, found):
    note = note_for(path)
    assert f"cannot find {path}," in note
    assert note.endswith(f"to: {found}")


@pytest.mark.parametrize(("path", "archive"), [("faces/kim/1.jpg", "faces.zip"), ("words.txt", "words.txt.gz")])
def test_an_archive_that_is_still_packed_is_named(note_for, path, archive):
    assert f"{os.sep}{archive}: unpack that" in note_for(path)


@pytest.mark.parametrize(
    "path", ["labels.csv", "data/val", "outside.txt", "lost.txt", "Images/dog.jpg", "train.py", "..", "nul\0"]
)
def test_nothing_is_offered_on_a_guess(note_for, path):
    assert note_for(path) is None


def test_a_file_that_was_to_be_written_is_not_looked_for(note_for):
    assert note_for("out/best.h5", "open(path, 'wb')") is None


def test_the_search_ends_at_its_limit(note_for, monkeypatch):
    monkeypatch.setattr(missing_file, "_MOST_ENTRIES", 1)
    assert note_for("best.h5") is None


def test_the_command_prints_it(bench):
    bench.write("code/models/best.h5", "")
    bench.write("code/train.py", "open('/home/kim/paper/models/best.h5')")
    assert "settings to: code/models/best.h5" in " ".join(bench.run("code/train.py").stderr.split())
