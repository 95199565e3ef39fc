import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QImage
from PySide6.QtWidgets import QAbstractScrollArea, QFileDialog

from tests.explain.logs import CARD, CUDNN_CLASH, DLL, NO_CONVOLUTION, NOISE, raised
from tests.fakes.machines import working_windows
from wizard.setup.bookmark import read_bookmark
from wizard.ui.explain import dialog as explain_dialog
from wizard.ui.widgets.instructions import CopyBox


@pytest.fixture
def explaining(open_wizard):
    def start(pc=None):
        user = open_wizard(pc or working_windows())
        user.presses("Explain an error")
        return user, user.window.findChild(explain_dialog.ExplainDialog)

    yield start
    QGuiApplication.clipboard().clear()


def pastes(user, text):
    QGuiApplication.clipboard().setText(text)
    user.presses("Paste and explain")


def chooses_folder(user, folder, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_arguments: str(folder))
    user.presses("Choose my program's folder…")
    user.qtbot.waitUntil(lambda: user.page == "check" and not user.window.session.planning, timeout=user.patience)


def test_a_pasted_log_is_explained_marked_and_kept_for_the_report(explaining, qtbot):
    user, dialog = explaining()
    log = NOISE + CUDNN_CLASH + NO_CONVOLUTION + "<b>mine</b>"
    QGuiApplication.clipboard().setText(log)
    qtbot.keyClick(dialog.entry, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    user.sees("built for cuDNN 8.1, but loaded 8.0", "Cause\t2024", "Effect\tUnknownError", "Harmless\t", "<b>mine</b>")
    user.sees("announce themselves twice")
    session = user.window.session
    assert (session.pasted_log, session.pasted_findings[0].code) == (log, "cudnn-version")
    assert all(area.accessibleName() for area in dialog.findChildren(QAbstractScrollArea))


def test_the_scan_settles_an_empty_list_and_leads_to_the_plan(explaining, qtbot):
    user, dialog = explaining(working_windows(cuda="12.4"))
    qtbot.keyClicks(dialog.entry, "[]")
    user.presses("Explain")
    user.sees("Found on this PC", "needs CUDA 11.2, but this PC has 12.4")
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert user.window.trail == ["welcome", "check", "plan"]


def test_a_healthy_pc_is_not_blamed(explaining):
    user, _dialog = explaining()
    pastes(user, DLL)
    user.sees("does not say which", "found nothing that would cause this")
    user.presses("Check my PC")
    assert user.page == "check"


def test_files_are_dropped_or_opened(explaining, tmp_path, monkeypatch):
    user, dialog = explaining()
    (tmp_path / "a.log").write_text(NOISE + CARD, "utf-16")
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(tmp_path / "a.log")])
    plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    dialog.dropEvent(QDropEvent(QPointF(5, 5), Qt.DropAction.CopyAction, dropped, *plain))
    user.sees("Nothing is wrong")
    (tmp_path / "b.log").write_text(raised("KeyError: 'label'"))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "b.log"), ""))
    user.presses("Open a file…")
    user.sees("not a set-up problem")
    user.presses("Explain another")
    user.qtbot.waitUntil(dialog.entry.isVisible)
    assert dialog.focusWidget() is dialog.entry


def test_a_screenshot_or_nothing_is_refused_with_the_reason(explaining):
    user, _dialog = explaining()
    pastes(user, " ")
    user.sees("no text to explain")
    QGuiApplication.clipboard().setImage(QImage(4, 4, QImage.Format.Format_RGB32))
    user.presses("Paste and explain")
    user.sees("This is a picture")


def test_the_work_is_off_the_ui_thread_and_the_latest_log_wins(explaining, monkeypatch):
    release, explain = threading.Event(), explain_dialog.explain
    monkeypatch.setattr(explain_dialog, "explain", lambda text: release.wait(20) and explain(text))
    user, dialog = explaining()
    pastes(user, DLL)
    pastes(user, "step\n" * 400_000 + CUDNN_CLASH)
    release.set()
    user.sees("built for cuDNN 8.1", "Lines are left out")
    assert dialog.log_view.document().blockCount() < 1000


@pytest.mark.parametrize("frame", ["", 'File "/usr/lib/python3/site-packages/mrcnn/model.py", line 3, in <module>\n'])
def test_a_program_for_another_release_is_asked_for_its_folder(explaining, tmp_path, monkeypatch, frame):
    """A log of another system gets this button too: it makes a new environment, and changes none."""
    (tmp_path / "train.py").write_text("import keras\nimport cv2")
    user, _dialog = explaining()
    pastes(user, frame + "ModuleNotFoundError: No module named 'tensorflow.contrib'")
    chooses_folder(user, tmp_path, monkeypatch)
    wish = user.window.session.wish
    assert (wish.path, wish.tensorflow) == (str(tmp_path), "1.15")


def test_the_chosen_folder_may_ask_for_an_older_release_than_the_log(explaining, tmp_path, monkeypatch):
    (tmp_path / "requirements.txt").write_text("tensorflow==2.4.1")
    user, _dialog = explaining()
    pastes(user, raised("AttributeError: 'Sequential' object has no attribute 'fit_generator'"))
    chooses_folder(user, tmp_path, monkeypatch)
    user.sees("2.4.1")
    assert user.window.session.wish.tensorflow is None


def test_an_error_of_another_package_has_a_button_for_the_project(explaining, tmp_path, monkeypatch):
    (tmp_path / "train.py").write_text("import tensorflow, cv2")
    user, _dialog = explaining()
    pastes(user, raised("ModuleNotFoundError: No module named 'cv2'"))
    chooses_folder(user, tmp_path, monkeypatch)
    assert user.window.session.wish.path == str(tmp_path)


def test_a_missing_package_is_added_by_a_button(explaining):
    user, _dialog = explaining()
    pastes(user, raised("ModuleNotFoundError: No module named 'tensorflow_hub'"))
    user.presses("Do it for me")
    assert (user.page, user.window.session.route.job.requirements) == ("setup", ("tensorflow-hub",))
    assert read_bookmark(user.window.session.host) is None


def test_python_2_leads_to_a_plan_that_translates_it(explaining, tmp_path, monkeypatch):
    (tmp_path / "train.py").write_text("import tensorflow\nprint 'a'\n")
    user, _dialog = explaining()
    pastes(user, raised("SyntaxError: Missing parentheses in call to 'print'. Did you mean print(...)?"))
    user.sees("written for Python 2")
    chooses_folder(user, tmp_path, monkeypatch)
    user.sees("Some of this code was written for Python 2.")


def test_a_package_with_no_wheel_leads_to_an_environment_that_holds_it(explaining):
    user, _dialog = explaining()
    pastes(user, "ERROR: No matching distribution found for tensorflow-addons")
    user.presses("Try WSL2")
    assert user.window.session.route.job.spec.packages == ("tensorflow-addons",)


def test_the_commands_in_advice_can_be_copied(explaining):
    user, dialog = explaining()
    pastes(user, "'PYTHONPATH' is not recognized as an internal or external command,")
    user.sees("In PowerShell:")
    assert [box.text for box in dialog.findChildren(CopyBox)] == ['set "PYTHONPATH=VALUE"', '$env:PYTHONPATH="VALUE"']


def test_a_missing_package_has_a_button_for_the_chosen_python(explaining):
    user, _dialog = explaining()
    pastes(user, raised("ModuleNotFoundError: No module named 'seaborn'"))
    user.sees("The program needs seaborn")
    user.presses("Do it for me")
    assert user.window.session.route.job.requirements == ("seaborn",)
