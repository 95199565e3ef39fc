import json
import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase

from tests.fakes.host import ScriptedProcess
from tests.run.bench import FAMILY, Bench, living
from tests.ui.test_every_screen import SIZES, clipped, nameless
from wizard.host import local_host
from wizard.host.base import Line
from wizard.i18n import LANGUAGES, _, set_language
from wizard.ui.language import apply_language
from wizard.ui.run import is_program, open_run
from wizard.ui.run.console import LONGEST_LINE, MOST_LINES, Console, Lines
from wizard.ui.session import FailedRun

TRAINING = """
import tensorflow as tf
tf.compute(700 << 20)
print("Epoch 1/1\\n1/2 ━\\r\\x1b[1m2/2\\x1b[0m ━━ <b>loss</b>")
print("Hello", input("Name? "))
"""
WANTS_DATA = """
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--data", required=True)
print(parser.parse_args())
"""
BROKEN = "raise ModuleNotFoundError(\"No module named 'tensorflow'\")"


class Readings(ScriptedProcess):
    """A made-up card's sensors: so many readings at each poll."""

    def __init__(self, load, at_a_time=40):
        super().__init__([])
        self._line = Line(json.dumps({"cards": [{"bus_id": None, "load": load, "memory_used": 3 << 30}]}))
        self._at_a_time = at_a_time
        self._asked = 0

    def read(self, timeout):
        self._asked += 1
        return self._line if self._asked % (self._at_a_time + 1) else None


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


@pytest.fixture
def start(open_wizard, bench, monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))

    def start(code, load=90, size=SIZES[0]):
        pc = local_host()
        ask = pc.start_driver_query
        pc.start_driver_query = lambda query, environ: Readings(load) if query == "watch" else ask(query, environ)
        user = open_wizard(pc)
        user.window.resize(*size)
        return user, open_run(user.window, user.window.session, str(bench.write("train.py", code)))

    return start


def answer(qtbot, dialog, text):
    qtbot.waitUntil(lambda: dialog.console.toPlainText().endswith("Name? "), timeout=30_000)
    qtbot.waitUntil(lambda: "700 MiB" in dialog.plots.memory.accessibleDescription(), timeout=30_000)
    qtbot.keyClicks(dialog.entry, text)
    qtbot.keyClick(dialog.entry, Qt.Key.Key_Return)


def test_output_plots_and_input_are_live_and_the_verdict_follows(start, bench, qtbot):
    user, dialog = start(TRAINING)
    user.sees("train.py", "Running…", bench.python)
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    answer(qtbot, dialog, "Sam")
    assert dialog.plots.load.accessibleDescription() == "90%"
    user.sees("Your program used the card.", "700 MiB", "90% on average")
    assert dialog.console.toPlainText() == "[card started]\nEpoch 1/1\n2/2 ━━ <b>loss</b>\nName? Sam\nHello Sam\n"
    user.presses("Run again")
    answer(qtbot, dialog, "Kim")
    user.sees("Your program used the card.")
    assert "Sam" not in dialog.console.toPlainText()


def test_an_idle_card_is_said_to_wait_for_data(start, qtbot):
    user, dialog = start(TRAINING + "import time; time.sleep(1)", load=8)
    answer(qtbot, dialog, "Sam")
    user.sees("mostly waiting for data", "prefetch")


@pytest.mark.parametrize("way", ["Stop", "Close", "the window"])
def test_every_way_out_ends_every_descendant(start, bench, qtbot, way):
    user, dialog = start(FAMILY)
    family = bench.family()
    if way == "the window":
        user.window.close()
    else:
        user.presses(way)
    qtbot.waitUntil(lambda: living(family) == [], timeout=10_000)
    if way == "Stop":
        user.sees("The program was stopped.", "never imported TensorFlow")
        assert not dialog.outcome.failed


@pytest.mark.skipif(os.name == "nt", reason="its remedy there depends on the PC")
def test_a_failure_leads_into_its_remedy_for_that_python(start, bench, qtbot):
    bench.write(bench.site / "tensorflow/__init__.py", BROKEN)
    user, dialog = start("import tensorflow")
    user.sees("The program failed with exit status 1.", "Set it up for me")
    with qtbot.waitSignal(dialog.go, timeout=30_000) as went:
        user.presses("Set it up for me")
    session = user.window.session
    assert (went.args, session.snapshot.selected) == (["setup"], bench.python)
    assert session.route.job


@pytest.mark.skipif(os.name == "nt", reason="its remedy there depends on the PC")
def test_a_notebook_that_needs_ipython_gets_a_button(start, bench, qtbot):
    bench.write(bench.site / "tensorflow-2.21.0.dist-info/METADATA", "Name: tensorflow\nVersion: 2.21.0\n")
    user, first = start("")
    qtbot.waitUntil(lambda: first.outcome is not None, timeout=30_000)
    cells = [{"cell_type": "code", "source": "!pip list"}]
    path = str(bench.write("colab.ipynb", json.dumps({"cells": cells})))
    dialog = open_run(user.window, user.window.session, path)
    user.sees("Cell 1 needs IPython", "Do it for me")
    with qtbot.waitSignal(dialog.go, timeout=30_000):
        user.presses("Do it for me")
    assert user.window.session.route.job.wish.requirements == ("ipython",)
    assert user.window.session.failed_run.path == path


def test_a_file_that_cannot_run_is_refused_in_the_dialog(start, bench):
    user, _first = start("")
    open_run(user.window, user.window.session, str(bench.write("a.ipynb", "{")))
    user.sees("is damaged, or is not a notebook")
    assert [is_program(name) for name in ("a.PY", "a.ipynb", "a.log")] == [True, True, False]


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_text_is_clipped_and_every_control_has_a_name(start, bench, qtbot, language):
    if not QFontDatabase.families():
        pytest.skip("Qt has no fonts off screen on Windows")
    set_language(language)
    apply_language()
    size = SIZES[1]
    failure = "raise SystemExit('ResourceExhaustedError: OOM when allocating tensor with shape[9]')"
    user, dialog = start(TRAINING + failure, size=size)

    def faults():
        qtbot.wait(100)
        assert dialog.width() <= size[0]
        assert dialog.height() <= size[1]
        return [*clipped(dialog), *nameless(dialog)]

    user.sees(_("Running…"), bench.python)
    assert faults() == []
    answer(qtbot, dialog, "Sam")
    user.sees(_("The card ran out of memory. Most often the batch is too large."))
    assert faults() == []


def test_lines_follow_a_progress_bar_however_it_is_cut_up():
    output = "\x1b[1m1/9\x1b[0m ━\b\b\b\b\b2/9 ━━\r\nnext\r10%\r100%!\n".encode()
    lines = Lines()
    assert [line for byte in output for line in lines.feed(bytes([byte]))] == ["2/9 ━━", "100%!"]


def test_the_console_stays_small_under_a_flood(qtbot):
    console = Console()
    qtbot.addWidget(console)
    for piece in (b"x" * (1 << 20), b"line\n" * 100_000) * 3:
        console.write(piece)
        console.catch_up()
        shown = console.toPlainText().split("\n")
        assert len(shown) <= MOST_LINES
        assert max(map(len, shown)) <= LONGEST_LINE
    console.write(b"the end")
    console.catch_up()
    assert console.toPlainText().endswith("line\nthe end")


def test_a_script_that_needs_the_folder_above_it_is_run_again_there(start, bench, qtbot):
    user, first = start("")
    qtbot.waitUntil(lambda: first.outcome is not None, timeout=30_000)
    first.close()
    bench.write("data/labels.txt", "cat")
    script = bench.write("tools/train.py", "print('Read', open('data/labels.txt').read())")
    dialog = open_run(user.window, user.window.session, str(script))
    qtbot.waitUntil(lambda: dialog._answer is not None and not dialog._worker.busy, timeout=30_000)
    user.sees("The program looks for data/labels.txt")
    user.presses("Run it in that folder")
    qtbot.waitUntil(lambda: dialog.outcome is not None, timeout=30_000)
    assert (dialog.outcome.exit_code, dialog.console.toPlainText().strip()) == (0, "Read cat")


def test_a_script_that_wants_arguments_gets_them_for_its_next_run(start, qtbot):
    user, dialog = start(WANTS_DATA)
    qtbot.waitUntil(lambda: dialog._answer is not None and not dialog._worker.busy, timeout=30_000)
    user.sees("The program needs other arguments")
    qtbot.keyClicks(dialog.arguments, 'python train.py --data "my cats')
    qtbot.keyClick(dialog.arguments, Qt.Key.Key_Return)
    user.sees("A quotation mark is not closed")
    qtbot.waitUntil(lambda: not dialog._worker.busy)
    qtbot.keyClicks(dialog.arguments, ' $HOME"')
    qtbot.keyClick(dialog.arguments, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: dialog.outcome is not None, timeout=30_000)
    assert (dialog.isVisible(), dialog.console.toPlainText().strip()) == (True, "Namespace(data='my cats $HOME')")


def test_a_failed_program_starts_again_in_its_folder_and_with_its_arguments(start, bench, qtbot):
    user, first = start("")
    user.sees("The program ran to its end.")
    first.close()
    script = str(bench.write("tools/train.py", "import sys; print(sys.argv[1:], open('labels.txt').read())"))
    session = user.window.session
    session.failed_run = FailedRun(script, str(bench.write("data/labels.txt", "cat").parent), "--epochs 2")
    again = user.window.page.run_again(bench.python)
    assert again.text == "Run train.py again"
    again.run()
    qtbot.waitUntil(lambda: session.failed_run is None, timeout=30_000)
    assert "['--epochs', '2'] cat" in user.window.findChildren(Console)[-1].toPlainText()


def test_plots_with_no_readings_make_way(start, monkeypatch):
    monkeypatch.setattr(Readings, "read", lambda _self, _timeout: None)
    user, dialog = start("raise SystemExit(3)")
    user.sees("The program failed with exit status 3.")
    assert not dialog.plots.isVisible()
    assert user.window.session.failed_run.path.endswith("train.py")
