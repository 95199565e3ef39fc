"""The frozen program sets TensorFlow 1 mode up from a classroom folder, and old code runs in it."""

import json
import shutil
import sys

from scripts.cache import run
from scripts.checkout import ROOT
from tests.real.test_tf1_mode import IMPORTS, ON_THE_CARD, PROGRAMS
from tests.wine.test_setup import install_only, said
from winlab.nullgpu import on_windows


def test_code_for_tensorflow_1_runs_on_windows(wine, program):
    project, stick, prefix = (wine.drive / name for name in ("paper", "stick", "田中 太郎/tf1"))
    project.mkdir()
    shutil.copy(PROGRAMS, project)
    (project / "requirements.txt").write_text("tensorflow-gpu==1.15.5\nkeras==2.2.4\nscipy\n")
    run(sys.executable, "-m", "wizard", "download", stick, "--project", project, "--tf1-mode", cwd=ROOT)
    null_gpu = on_windows(wine)
    # Wine would otherwise start its desktop from within a build, which then keeps uv's pipe open for ever.
    with wine.start("notepad") as desktop_user:
        try:
            install_only(program, "--offline", stick, "--project", project, "--dir", prefix)
        finally:
            desktop_user.kill()
    python = prefix / "python.exe"

    on_card = wine.run(python, "-c", ON_THE_CARD, variables=null_gpu, timeout=600)
    assert {b"Conv2DBackpropFilter", b"CudnnRNNBackpropV2"} <= set(on_card.stdout.split()), said(on_card)

    wine.remove_driver()
    assert wine.run(python, "-c", IMPORTS).stdout.split() == [b"Session", b"False"]
    done = wine.run(python, PROGRAMS.name, ".", ".", cwd=project, timeout=900)
    assert done.returncode == 0, said(done)
    results = json.loads((project / "results.json").read_text())
    failures = [each for each in results.values() if isinstance(each, str)]
    assert not failures, "\n".join(failures)
