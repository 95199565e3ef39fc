"""Coming back: the home page, and the buttons that open an environment. The lab really installs tiny packages."""

import json
import shutil

import pytest
from PySide6.QtWidgets import QDialog

from tests.fakes.fixtures import lab, mirror  # noqa: F401
from tests.fakes.machines import working_windows
from wizard.host import desktop
from wizard.setup import github
from wizard.setup.undo import changes_made
from wizard.ui.session import FailedRun

# ruff: noqa: F811 (fixtures are imported, then named as arguments)


@pytest.fixture
def opened(monkeypatch):
    """The commands and folders that would have been opened."""
    calls = []
    monkeypatch.setattr(desktop, "open_in_terminal", lambda _host, command, folder: calls.append((command, folder)))
    return calls


@pytest.fixture
def returning(open_wizard, lab, cli):
    assert cli("setup", "--yes", pc=lab)[0] == 0
    user = open_wizard(lab)
    user.sees("Your environments", "tf-gpu", "Fits the card", "TensorFlow 2.")
    return user


def test_a_first_visit_has_no_home_page(open_wizard):
    user = open_wizard(working_windows())
    user.sees("The check is ready.", "What do you want to run?")
    assert "Your environments" not in user.screen()


def test_with_the_store_emptied_it_still_opens_and_passes_its_test(returning, lab, opened):
    user = returning
    user.window.switch_theme(None)  # the page is made anew while it measures
    user.sees("Downloads that they share")
    user.presses("Empty the shared store…", "Empty it")
    user.sees("The shared store is empty.")
    user.presses("Close", "Open JupyterLab")
    user.sees("It opens in a window of its own.")
    assert opened[0][0] == (f"{lab.prefix}/bin/python", "-m", "jupyterlab")
    user.presses("Test")
    user.sees_the_proof("RTX 3060")
    user.presses("Open JupyterLab", "Open a terminal")
    assert (opened[1], opened[2][0]) == (opened[0], (f"{lab.prefix}/tf-gpu-terminal",))


def test_an_environment_that_has_broken_since_leads_to_its_fix(returning, open_wizard, lab):
    returning.window.close()
    shutil.rmtree(lab.site / "nvidia/cudnn")
    user = open_wizard(lab)
    user.sees("cuDNN")
    user.presses("See what is wrong", "Repair this environment", "Install")
    user.sees_the_proof("RTX 3060")
    user.presses("Welcome")
    user.sees("Fits the card")


def test_undo_keeps_a_folder_that_is_away_until_it_is_given_up(returning, lab):
    lab.prefix.rename(lab.folder / "unplugged")
    returning.presses("Undo the wizard's changes…", "Undo")
    returning.sees("Not everything could be taken back", str(lab.prefix))
    assert changes_made(lab)
    returning.presses("It is gone for good")
    returning.sees("has forgotten the rest")
    assert changes_made(lab) == []


def test_packages_are_added_only_after_their_versions_are_shown(returning, lab):
    user = returning
    lab.mirror.add_wheel("extras", "tqdm", "4.66.0", {"tqdm/__init__.py": ""})
    user.presses("Add packages…")
    user.sees("Add packages to tf-gpu")
    entry = user.window.findChild(QDialog).entry
    entry.setText("two==>words")
    user.presses("Continue")
    user.sees("two==>words")
    entry.setText("!pip install tqdm")
    user.presses("Continue", "Look up the exact versions")
    user.sees("tqdm 4.66.0")
    assert not (lab.site / "tqdm").exists()
    user.presses("Install", "Back to my environments")
    assert ((lab.site / "tqdm").exists(), user.window.session.unfinished) == (True, None)


def test_an_export_that_is_dropped_builds_the_environment_again(returning, lab, saves_to, tmp_path):
    user = returning
    saves_to(tmp_path / "course")
    user.presses("Export…", "Save as…")
    user.sees("drop this file on the wizard's window")
    lock = tmp_path / "course.lock.json"
    assert json.loads(lock.read_text())["format"] == 1
    user.presses("Close", "Remove…", "Remove")
    user.sees("The changes were taken back.")
    assert not lab.prefix.exists()
    user.presses("Close")
    user.sees("What do you want to run?")
    user.drops(lock)
    user.presses("Show me the plan", "Continue", "Install")
    user.sees_the_proof("RTX 3060")


def test_a_project_from_the_drop_to_jupyterlab_in_its_folder(open_wizard, lab, tmp_path, opened):
    lab.mirror.add_wheel("extras", "tqdm", "4.66.0", {"tqdm/__init__.py": "raise ImportError('no libGL')"})
    project = tmp_path / "homework"
    project.mkdir()
    (project / "requirements.txt").write_text(f"--extra-index-url {lab.mirror.index}\ntensorflow\ntqdm\n")
    (project / "train.py").write_text("import tensorflow\nimport tqdm\n")
    user = open_wizard(lab)
    user.drops(project)
    user.presses("Show me the plan", "Continue")
    user.sees(lab.mirror.index, "Look up the exact versions")
    assert lab.mirror.requests == []
    user.presses("Look up the exact versions", "Install")
    user.sees("do not work", "no libGL")
    user.presses("Run the live test")
    user.sees_the_proof("RTX 3060")
    user.presses("Open JupyterLab")
    assert opened[0][1] == str(project)


def test_a_package_from_github_is_named_before_it_is_fetched(open_wizard, lab, tmp_path, monkeypatch):
    monkeypatch.setattr(github, "SERVER", lab.mirror.address)
    project = tmp_path / "homework"
    project.mkdir()
    (project / "requirements.txt").write_text("tensorflow\ngit+https://github.com/some-lab/neat\n")
    user = open_wizard(lab)
    user.drops(project)
    user.presses("Show me the plan", "Continue")
    user.sees("neat from github.com/some-lab/neat", "packages from GitHub")
    assert lab.mirror.requests == []
    user.presses("Look up the exact versions")
    user.sees("neat is not taken from GitHub", "is gone, or private")
    user.can_press("Install")


def test_a_package_that_another_turns_out_to_need_is_offered(returning, lab):
    user = returning
    lab.mirror.add_wheel("extras", "seaborn", "0.13", {"seaborn/__init__.py": "import tqdm"})
    lab.mirror.add_wheel("extras", "tqdm", "4.66.0", {"tqdm/__init__.py": ""})
    user.presses("Add packages…")
    user.sees("Add packages to tf-gpu")
    user.window.findChild(QDialog).entry.setText("seaborn")
    user.presses("Continue", "Look up the exact versions", "Install")
    user.sees("import seaborn fails")
    user.presses("Add tqdm", "Look up the exact versions", "Install", "Back to my environments")
    assert (lab.site / "tqdm").exists()


def test_after_an_addition_the_program_that_failed_is_offered_again(returning, lab):
    user = returning
    lab.mirror.add_wheel("extras", "tqdm", "4.66.0", {"tqdm/__init__.py": ""})
    user.window.session.failed_run = FailedRun(str(lab.folder / "train.py"), "", "")
    user.presses("Add packages…")
    user.sees("Add packages to tf-gpu")
    user.window.findChild(QDialog).entry.setText("tqdm")
    user.presses("Continue", "Look up the exact versions", "Install")
    user.sees("Run train.py again")
