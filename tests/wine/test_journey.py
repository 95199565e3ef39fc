"""From a Windows with no Python to the Done page, in the frozen program, through TensorFlow's GPU code.

CI runs the short form. Compiling every module, a second live test and undo would more than double its time under Wine.
"""

import io
import json
import zipfile

import pytest

from scripts.downloads import downloaded
from scripts.proof.pcs import WindowsPc
from tests import window_journey
from tests.fakes.files_server import FilesServer
from tests.journey_checks import assert_fails_when_judged, assert_reached_done, assert_undone
from tests.wine.program import replace_module
from winlab.wine import fresh_windows, windows_path
from wizard.catalog.recipes import recipes

# The address has no %20: Wine 8 expands a batch file's %* again and again, and crashes.
AS_IN_A_NOTEBOOK = """
import os, sys
os.chdir(sys.argv[1])
print(os.system(f'wget -q "{sys.argv[2]}/data.zip?a=1&b=2" -O "my data.zip" && unzip -qq "my data.zip" -d "田中"'))
print(os.system("unzip absent.zip"))
"""


def assert_has_wget_and_unzip(pc):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("train/a.txt", "a")
    with FilesServer({"/data.zip": packed.getvalue()}) as server:
        done = pc.run(pc.python, "-c", AS_IN_A_NOTEBOOK, pc.home, server.host)
    assert done.out.split() == ["0", "1"], done.out + done.err
    assert (pc.home / "田中/train/a.txt").read_text() == "a"


@pytest.fixture
def wine():
    """Each form of the journey starts on a Windows of its own."""
    with fresh_windows() as windows:
        windows.remove_vc_runtime()
        yield windows


@pytest.mark.parametrize("extent", ["short", "whole"])
def test_the_frozen_window_sets_up_verifies_and_times_the_null_gpu(wine, extent):
    pc = WindowsPc(wine)
    if extent == "short":
        pc.variables["NULL_GPU_QUICK"] = "1"
    replace_module(pc.program.parent, "commands/window.py", window_journey.__file__)
    files = downloaded(recipes("windows")[0].contents())
    (wine.home / window_journey.WHEEL_LIST).write_text(json.dumps(list(map(windows_path, files))))
    assert_reached_done(pc.wizard())
    assert len(list(wine.home.rglob("TensorFlow *.lnk"))) == 2
    assert_has_wget_and_unzip(pc)
    if extent == "whole":
        assert_fails_when_judged(pc)
        assert_undone(pc)
        assert list(wine.home.rglob("TensorFlow *.lnk")) == []
