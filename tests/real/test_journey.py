"""From a PC with nothing to the Done page, in the real window, through real TensorFlow's GPU code.

CI runs the short form, which compiles a module only when it is imported.
"""

import json
import os
import sys

import pytest

from scripts.downloads import downloaded
from scripts.proof.pcs import new_pc
from tests.journey_checks import assert_fails_when_judged, assert_reached_done, assert_undone
from tests.window_journey import WHEEL_LIST
from winlab.display import virtual_display
from wizard.catalog.recipes import recipes
from wizard.versions import show

pytestmark = [pytest.mark.full, pytest.mark.skipif(os.name == "nt", reason="sets up for Linux")]
OPEN_THE_WINDOW = """
from tests.window_journey import run
from wizard.host import local_host
raise SystemExit(run(None, local_host()))
"""


@pytest.mark.parametrize("extent", ["short", "whole"])
def test_the_window_sets_up_verifies_and_times_the_null_gpu(extent):
    recipe = recipes("linux")[0]
    files = downloaded(recipe.contents())
    with new_pc("linux", show(recipe.python)) as pc, virtual_display() as display:
        if extent == "short":
            pc.variables["NULL_GPU_QUICK"] = "1"
        (pc.home / WHEEL_LIST).write_text(json.dumps(list(map(str, files))))
        on_a_screen = {"QT_QPA_PLATFORM": "xcb", "DISPLAY": display}
        assert_reached_done(pc.run(sys.executable, "-c", OPEN_THE_WINDOW, variables=on_a_screen))
        assert_fails_when_judged(pc)
        assert_undone(pc)
