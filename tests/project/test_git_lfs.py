"""Large files of which a project holds only the pointers."""

import json

import pytest

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 123456789\n"
PROJECT = {"app.py": "import tensorflow", ".gitattributes": "*.h5 filter=lfs diff=lfs merge=lfs -text\n"}


@pytest.mark.parametrize("name", ["model.h5", "data/train/1.nii"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_pointer_is_named(folder, cli, name, line_end):
    project = folder(PROJECT | {name: POINTER.replace("\n", line_end)})
    findings = json.loads(cli("needs", "--json", project)[1])["findings"]
    (finding,) = [each for each in findings if each["code"] == "project-unreadable"]
    assert finding["evidence"][0].startswith(f"{name} is only a pointer")


def test_files_that_were_downloaded_are_no_pointers(read):
    assert read(PROJECT | {"model.h5": b"\x89HDF\r\n\x1a\n", "notes.md": f"It said:\n{POINTER}"}).unread == ()
