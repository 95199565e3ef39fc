"""Starting from a version or a project, and the buttons on findings."""

import json
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QFileDialog, QFrame

from tests.fakes.machines import GTX_1080, RTX_2070, RTX_3060, RTX_5070, Ubuntu, Windows, working_windows
from tests.fakes.tensorflow import behaves
from tests.ui.tour import write_old_project, write_project
from wizard.catalog.builds import newest_release
from wizard.i18n import LANGUAGES
from wizard.scan import scan
from wizard.ui import wishes
from wizard.ui.preferences import Preferences, read_preferences
from wizard.ui.theme import DARK, THEMES
from wizard.ui.widgets.status import StatusMark
from wizard.ui.wishes import likeliest_python, read_wish


def bare_windows(card=RTX_3060):
    return Windows().fit_card(card).install_driver()


def asks_for(user, version):
    user.presses("A certain version")
    user.window.page.goals.picker.choose(version)
    user.presses("Check my PC")


def test_what_the_wizard_will_install_is_to_do_and_not_red(open_wizard):
    user = open_wizard(bare_windows())
    user.presses("Check my PC")
    user.sees("Your card is ready", "To do")
    assert [text for text in ("Problem", ".dll", "CUDA 11.2") if text in user.screen()] == []
    user.sees("The wizard installs CUDA 11.8, a later release")
    assert [each for each in user.window.findChildren(QFrame) if each.property("tone") == "error"] == []
    user.presses("Show what is missing, for installing by hand")
    user.sees("Python is not installed")
    user.presses("Show me the plan")
    user.sees("tutorials written for Keras 3 will not run")


def test_a_version_leads_to_an_environment_of_its_own(open_wizard):
    user = open_wizard(Ubuntu().fit_card(RTX_2070).install_driver("580.95.05"))
    asks_for(user, "2.4")
    user.sees("TensorFlow 2.4 can use your card.")
    user.presses("Show me the plan", "Continue")
    user.sees("Ready to set up TensorFlow 2.4", "/home/sam/tf-gpu-2.4")
    user.presses("Welcome", "Just get started", "Check my PC")
    user.sees("Your card is ready")


def test_a_cuda_that_gives_wrong_numbers_is_never_offered(open_wizard):
    user = open_wizard(bare_windows())
    asks_for(user, "1.15")
    user.sees("on the processor", "wrong numbers")
    user.presses("Show me the plan")
    user.sees("Or use another version", "tf.contrib")
    targets = [card.route.target for card in user.window.page.cards]
    assert (targets[0].build.name, targets[0].gpu) == ("1.15", False)
    assert [each.build.cuda >= (11, 0) for each in targets if each.gpu] == [True]


def test_a_project_for_tensorflow_1_is_led_to_a_new_card(open_wizard, tmp_path):
    user = open_wizard(bare_windows())
    user.drops(write_old_project(tmp_path))
    user.sees("This project can use your card, in TensorFlow 1 mode.")
    user.presses("Show me the plan")
    user.sees("TensorFlow 1.15, on the processor")
    user.presses("Continue")
    user.sees("Turn on TensorFlow 1 mode", "tf-gpu-style-transfer-tf1")


def test_the_processor_comes_first_for_code_that_the_mode_cannot_run(open_wizard, tmp_path):
    user = open_wizard(bare_windows())
    user.drops(write_old_project(tmp_path, "tf.contrib.resampler.resampler(a, b)"))
    user.sees("TensorFlow 1.15 can run here, on the processor.")
    user.presses("Show me the plan")
    user.sees("TensorFlow 1 mode, on the card", "tensorflow.contrib.resampler")


def test_an_untried_recipe_is_labelled(open_wizard):
    user = open_wizard(bare_windows(GTX_1080))
    asks_for(user, "2.1")
    user.presses("Show me the plan")
    user.sees("Unproven")


@pytest.mark.parametrize("way", ["click", "Enter"])
def test_a_row_of_the_table_chooses_its_version(open_wizard, qtbot, way):
    user = open_wizard(working_windows())
    user.presses("Check my PC", "Show every version")
    table = user.window.page.table
    (cell,) = table.findItems("2.6", Qt.MatchFlag.MatchExactly)
    qtbot.waitUntil(lambda: table.verticalScrollBar().maximum() == 0)
    if way == "click":
        qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualItemRect(cell).center())
    else:
        table.setCurrentItem(cell)
        qtbot.keyClick(table, Qt.Key.Key_Return)
    user.sees("TensorFlow 2.6 can use your card.")
    user.presses("Welcome")
    assert user.window.page.goals.picker.version == "2.6"


def test_a_project_dropped_on_any_page_shows_what_was_read(open_wizard, tmp_path):
    user = open_wizard(bare_windows(RTX_2070))
    user.presses("Check my PC", "Show me the plan")
    user.drops(write_project(tmp_path))
    user.sees("TensorFlow 2.4 can use your card.", "requirements.txt, line 1", "train.py, line 4, needs TensorFlow 1")
    assert (user.window.trail, "--tensorflow" in user.screen()) == (["welcome", "check"], False)
    user.presses("Show where each was found")
    user.sees("requirements.txt, line 3: tqdm>=4")
    user.window.page.table.version_chosen.emit("1.15")
    user.sees("TensorFlow 1.15 can use your card.", "You asked for TensorFlow 1.15")


def test_a_project_is_read_off_the_ui_thread(open_wizard, tmp_path, monkeypatch):
    release, read = threading.Event(), wishes.read_project
    monkeypatch.setattr(wishes, "read_project", lambda *details: release.wait(30) and read(*details))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(write_project(tmp_path)))
    user = open_wizard(bare_windows())
    user.presses("A project or notebook", "Choose the project…")
    user.sees("Reading the project…")
    assert not user.window.primary.isEnabled()
    release.set()
    user.sees("What the wizard read")


def test_a_folder_with_no_project_is_refused_with_the_reason(open_wizard, tmp_path):
    user = open_wizard(bare_windows())
    user.drops(tmp_path)
    user.sees("holds no Python code")
    user.presses("OK", "Check my PC")
    user.sees("Your card is ready")


def test_a_dropped_script_is_run_only_when_asked(open_wizard, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("wizard.ui.run.open_run", lambda _parent, _session, path, _python: opened.append(path))
    script = tmp_path / "train.py"
    script.write_text("import tensorflow as tf\n")
    user = open_wizard(working_windows())
    user.drops(script)
    user.sees("What the wizard read")
    assert opened == []
    user.presses("Run it now", "Run my program")
    assert opened == [str(script), None]


def test_a_finding_leads_with_its_button_and_names_the_package_at_fault(open_wizard):
    pc = working_windows()
    user = open_wizard(pc.pip_install(pc.python, numpy="2.2.6"))
    user.presses("Check my PC")
    user.sees("NumPy 2.2.6 does not fit")
    assert "pip install" not in user.screen()
    user.presses("Show the commands", "Copy")
    command = QGuiApplication.clipboard().text()
    assert (command.startswith(f"{pc.python} -m pip install"), '"numpy<2"' in command) == (True, True)
    user.presses("Repair this environment")
    user.sees("Repair TensorFlow 2.10", "Look up the exact versions")


def test_a_log_gets_a_button_only_if_the_chosen_python_could_have_written_it(open_wizard):
    pc = working_windows()
    user = open_wizard(pc.pip_install(pc.python, numpy="2.2.6"))
    user.sees("The check is ready.")
    error = "ImportError: A module that was compiled using NumPy 1.x cannot be run in NumPy 2.2.6 as it may crash.\n"
    frame = 'Traceback (most recent call last):\n  File "{}", line 37, in <module>\n'
    user.presses("Explain an error")
    QGuiApplication.clipboard().setText(
        frame.format("/usr/lib/python3.10/site-packages/tensorflow/__init__.py") + error
    )
    user.presses("Paste and explain")
    user.sees("pip install")
    assert "Repair this environment" not in user.screen()
    QGuiApplication.clipboard().setText(frame.format(r"C:\tf\lib\site-packages\tensorflow\__init__.py") + error)
    user.presses("Explain another", "Paste and explain", "Repair this environment")
    user.sees("Look up the exact versions")
    assert user.window.trail == ["welcome", "check", "setup"]


def test_the_list_of_pythons_keeps_its_order_and_check_names_the_other(open_wizard):
    pc = working_windows()
    pc.pip_install(pc.python, numpy="2.2.6")
    pc.install_tensorflow(pc.install_python("3.12.1", r"C:\newest"), "2.19.0", numpy="2.1.3")
    user = open_wizard(pc)
    user.presses("Check my PC")
    user.sees("Check that one instead")
    picker, first = user.window.page.picker, user.window.session.snapshot.selected
    before = [picker.itemText(index) for index in range(picker.count())]
    user.presses("Check that one instead")
    user.qtbot.waitUntil(lambda: picker.currentData() != first, timeout=user.patience)
    assert [picker.itemText(index) for index in range(picker.count())] == before


def test_every_card_is_shown_on_the_way_to_a_version(open_wizard):
    user = open_wizard(Ubuntu().fit_card(RTX_2070).fit_card(RTX_3060).install_driver("580.95.05"))
    asks_for(user, "2.15")
    user.sees("This PC has 2 cards", "RTX 2070", "RTX 3060", "You can choose one on the Set up page")


def test_every_card_is_shown_and_one_can_be_chosen(open_wizard):
    pc = working_windows(card=RTX_2070).fit_card(RTX_3060).install_driver()
    for number, (watched, seen) in enumerate(zip(pc.nvml["cards"], pc.cuda["cards"], strict=True)):
        watched["uuid"] = seen["uuid"] = f"GPU-{number}"
    pc.run_tensorflow = behaves()
    user = open_wizard(pc)
    user.presses("Check my PC")
    user.sees("This PC has 2 cards", "RTX 2070", "RTX 3060")
    user.presses("Use only this card")
    user.sees("Save the setting")
    assert scan(pc).environment.hook is None
    user.presses("Save the setting")
    user.sees("times faster than your processor")
    assert scan(pc).environment.hook.settings.card == "GPU-0"


def test_a_pc_with_no_card_is_told_so_without_red(open_wizard):
    user = open_wizard(Windows())
    user.presses("Check my PC")
    user.sees("no NVIDIA graphics card", "To do")
    assert [each for each in user.window.findChildren(StatusMark) if each.isVisible() and each.mark == "error"] == []
    user.presses("Show me the plan")
    assert user.window.page.cards[0].route.target.build.release == newest_release()


def test_check_and_plan_give_an_rtx_50_one_answer(open_wizard):
    user = open_wizard(bare_windows(RTX_5070))
    user.presses("Check my PC")
    user.sees("Your card works best in WSL2")
    assert [text for text in ("2.10", "11.2", "Warning", "Test again") if text in user.screen()] == []
    user.presses("Show me the plan")
    assert user.window.page.cards[0].route.key == "wsl"


def test_only_the_part_at_fault_is_red(open_wizard):
    user = open_wizard(working_windows("2.16.1", cuda="12.3", cudnn="8.9.7", python="3.11.9"))
    user.presses("Check my PC")
    user.sees("cannot use a graphics card on Windows")
    red = [each.objectName() for each in user.window.findChildren(QFrame) if each.property("tone") == "error"]
    assert list(filter(None, red)) == ["layer-tensorflow"]


def test_the_classroom_download_takes_a_version(open_wizard):
    user = open_wizard(bare_windows())
    user.presses("A certain version")
    user.window.page.goals.picker.choose("2.6")
    user.presses("Download for a classroom…")
    user.sees("NVIDIA's libraries", "Download about")
    picker = user.window.findChild(QDialog).picker
    assert picker.version == "2.6"
    picker.choose("2.22")
    user.sees("for the processor only")


def test_language_and_colours_are_remembered(open_wizard):
    pc = bare_windows()
    window = open_wizard(pc).window
    window.sidebar.theme.activated.emit(list(THEMES.values()).index(DARK))
    window.sidebar.language.activated.emit(list(LANGUAGES).index("ja"))
    assert read_preferences(pc) == Preferences(1, "ja", "Dark")
    assert open_wizard(pc).window.sidebar.theme.currentIndex() == list(THEMES.values()).index(DARK)


@pytest.mark.parametrize("text", ["", "[]", '{"language": 3}', json.dumps({"format": 2, "language": "ja"})])
def test_damaged_or_newer_preferences_are_passed_over(text):
    pc = Windows()
    pc.write(pc.path.join(pc.state_folder(), "window.json"), text)
    assert read_preferences(pc) == Preferences()


def test_a_dropped_script_is_tried_where_its_code_fits(tmp_path):
    pc = working_windows()
    old = pc.make_venv(r"C:\old", pc.install_python("3.7.9"), "3.7.9")
    snapshot = scan(pc.install_tensorflow(old, "1.15.5"), old)
    script = tmp_path / "train.py"
    for call, python in (("tf.random.set_seed(1)", pc.python), ("tf.Session()", old), ("tf.constant(1)", old)):
        script.write_text(f"import tensorflow as tf\n{call}\n")
        assert likeliest_python(snapshot, read_wish(str(script), None)) == python
