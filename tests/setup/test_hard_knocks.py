"""Environments that are moved, copied, deleted or edited behind the wizard's back, and undo on a full disk."""

import errno
import json
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from scripts.cache import uv
from tests.fakes.lab import BASE_PYTHON, PYTHON, Lab, tree, use_recipe
from tests.setup.test_repair import broken  # noqa: F401
from wizard.errors import SetupError
from wizard.host.disk import merging
from wizard.host.journal_file import read_entries, write_entries
from wizard.installed_files import MARKER, EnvironmentSpec
from wizard.plan.private import private_job
from wizard.scan import scan
from wizard.setup import runner, transaction
from wizard.setup.context import SetupContext
from wizard.setup.listing import list_environments, removal_of
from wizard.setup.undo import changes_made, undo

# ruff: noqa: F811 (a fixture is imported, then named as an argument)


def findings(wizard, python):
    return {each["code"]: each for each in json.loads(wizard("check", "--json", "--python", python)[1])["findings"]}


def copy_without_times(source, target):
    shutil.copytree(source, target, symlinks=True, copy_function=shutil.copy)


def test_what_is_not_found_stays_in_the_journal_until_it_is_back_or_given_up(lab, wizard, tmp_path):
    wizard("setup", "--yes")
    whole = lab.files(log=False)
    lab.prefix.rename(tmp_path / "unplugged")
    status, said = wizard("undo", "--yes")
    assert (status, "was not found" in said, "--forget" in said, "were taken back" in said) == (1, True, True, False)
    with pytest.raises(SetupError, match="was not found"):
        undo(SetupContext(lab, lab), changes_made(lab))
    (tmp_path / "unplugged").rename(lab.prefix)
    assert lab.files(log=False) == whole

    records = sorted(lab.prefix.glob(".wizard/*/record.json"))
    for record in records:
        record.write_text("")
    status, said = wizard("undo", "--yes")
    assert (status, "is damaged" in said, "Invalid argument" in said) == (1, True, False)
    shutil.rmtree(lab.prefix / ".wizard")
    status, said = wizard("undo", "--yes")
    assert (status, "is gone" in said) == (1, True)

    assert wizard("undo", "--yes", "--forget")[0] == 2
    environment = tree(lab.prefix)
    status, said = wizard("undo", "--yes", "--forget", "--dir", lab.prefix)
    assert (status, "has forgotten" in said, tree(lab.prefix)) == (0, True, environment)
    shutil.rmtree(lab.prefix)
    assert lab.files() == {}


def test_a_moved_private_environment_is_mended_and_removed(lab, wizard, monkeypatch):
    command = {"tool-1.0.data/scripts/tool": "#!python\n"}
    lab.mirror.add_wheel("extras", "tool", "1.0", command)
    use_recipe(lab.supply_from(lab.mirror), monkeypatch.setattr)
    wizard("setup", "--yes", "--recipe", "linux-2.21")
    moved = Path(lab.home(), "deep/down/there")
    moved.parent.mkdir(parents=True)
    lab.prefix.rename(moved)
    assert findings(wizard, moved)["environment-moved"]["commands"] == [f'tf-gpu-wizard setup --dir "{moved}"']
    with pytest.raises(SetupError, match="was moved or copied there"):  # a scan does not look so deep
        runner.check(SetupContext(lab, lab), private_job(scan(lab), EnvironmentSpec(str(moved))))
    lab.mirror.requests.clear()
    status, said = wizard("setup", "--yes", "--dir", moved)
    assert (status, "Keep TensorFlow 2.21" in said, "the old place" in said, lab.mirror.requests) == (0, True, True, [])
    assert "environment-moved" not in findings(wizard, moved)
    assert str(moved) in (moved / "bin/tool").read_text()
    assert (moved / "tf-gpu-constraints.txt").as_uri() in (moved / "pip.conf").read_text()
    kernels = [json.loads(path.read_text()) for path in moved.glob("share/jupyter/kernels/*/kernel.json")]
    assert {each["argv"][0] for each in kernels} == {str(moved / "bin/python")}
    assert [str(moved) in path.read_text() for path in Path(lab.menu_folder()).iterdir()] == [True, True]
    assert wizard("undo", "--yes")[0] == 0
    assert set(lab.files()) == {"deep", "deep/down"}


@pytest.mark.full
def test_a_copy_and_a_restored_environment_are_removed_each_alone(lab, wizard, tmp_path):
    wizard("setup", "--yes")
    copy = lab.prefix.with_name("tf-gpu-copy")
    copy_without_times(lab.prefix, copy)
    copy_without_times(lab.prefix, tmp_path / "backup")
    original = tree(lab.prefix)
    listed = next(each for each in list_environments(lab, scan(lab)) if each.moved_from == str(lab.prefix))
    assert undo(SetupContext(lab, lab), [removal_of(lab, listed)]) == []
    assert (copy.exists(), tree(lab.prefix)) == (False, original)
    for _once_with_the_journal_and_once_without in range(2):
        shutil.rmtree(lab.prefix, ignore_errors=True)
        copy_without_times(tmp_path / "backup", lab.prefix)
        assert (wizard("undo", "--yes", "--dir", lab.prefix)[0], lab.files()) == (0, {})


@pytest.mark.full
def test_a_repaired_environment_that_is_renamed_keeps_pip_working(lab, wizard, broken):
    before = tree(lab.prefix)
    wizard("setup", "--repair", broken, "--yes")
    moved = lab.prefix.rename(lab.prefix.with_name("renamed"))
    limits = (moved / "tf-gpu-constraints.txt").as_uri()
    Path(lab.home(), "pip.py").write_text("import os; print(os.environ['PIP_CONSTRAINT'])")
    ask = {"env": lab.variables, "cwd": lab.home(), "text": True}
    assert subprocess.check_output([moved / "bin/python", "-m", "pip"], **ask).strip() == limits
    assert "setup --repair" in findings(wizard, moved)["environment-moved"]["commands"][0]
    assert wizard("setup", "--repair", moved, "--yes")[0] == 0
    assert limits in (moved / "pip.conf").read_text()
    assert "environment-moved" not in findings(wizard, moved)
    assert (wizard("undo", "--yes")[0], tree(moved)) == (0, before)


@pytest.mark.full
def test_edited_pip_settings_do_not_name_a_file_that_undo_has_deleted(lab, wizard, broken):
    wizard("setup", "--repair", broken, "--yes")
    with (lab.prefix / "pip.conf").open("a") as settings:
        settings.write("timeout = 60\n")
    status, said = wizard("undo", "--yes")
    assert (status, "Delete its line" in said, (lab.prefix / "tf-gpu-constraints.txt").read_text()) == (0, True, "")


@pytest.mark.full
def test_check_names_a_repair_that_was_killed(lab, wizard, broken, monkeypatch):
    def die(*_arguments):
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(merging, "move_into", die)
        patch.setattr(transaction, "revert", die)
        wizard("setup", "--repair", broken, "--yes")
    found = findings(wizard, broken)
    assert list(found) == ["change-unfinished"]
    assert "setup --repair" in found["change-unfinished"]["commands"][0]
    assert wizard("setup", "--repair", broken, "--yes")[0] == 0


@pytest.mark.full
def test_a_venv_in_the_place_of_a_deleted_environment_is_not_taken_over(lab, wizard):
    wizard("setup", "--yes")
    shutil.rmtree(lab.prefix)
    uv("venv", "-q", "-p", BASE_PYTHON, lab.prefix)
    theirs = tree(lab.prefix)
    status, said = wizard("setup", "--yes", "--dir", lab.prefix)
    assert (status, "holds another Python" in said) == (2, True)
    assert wizard("undo", "--yes")[0] == 1
    assert (wizard("undo", "--yes", "--forget", "--dir", lab.prefix)[0], tree(lab.prefix)) == (0, theirs)


@pytest.mark.parametrize("journal", [2, pytest.param(1, marks=pytest.mark.full)])
def test_undo_frees_a_full_disk_and_keeps_an_edited_shortcut(lab, wizard, monkeypatch, journal):
    def change(name, **arguments):
        if name == "write_text" and lab.site.exists():
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return Lab.change(lab, name, **arguments)

    wizard("setup", "--yes")
    if journal == 1:
        write_entries(
            lab, [replace(each, sha256="") if each.kind == "shortcut" else each for each in read_entries(lab)]
        )
        scan(lab)  # lets the clock tick
    edited = min(Path(lab.menu_folder()).iterdir())
    edited.write_text("mine")
    monkeypatch.setattr(lab, "change", change)
    status, said = wizard("undo", "--yes")
    assert (status, f"{edited} stays" in said) == (0, True)
    assert list(filter(None, lab.files().values())) == [b"mine"]


@pytest.mark.parametrize("name", ["tensorflow", ""])
def test_packages_that_may_not_be_read_are_not_called_gone(lab, wizard, broken, monkeypatch, name):
    refuse_to_read(monkeypatch, lab.site / name)
    # Whether the disk has room for a new TensorFlow depends on the machine.
    assert findings(wizard, broken).keys() - {"low-disk"} == {"environment-unreadable"}
    status, said = wizard("setup", "--repair", broken, "--yes")
    assert (status, "You may not read" in said) == (2, True)


def test_a_marker_that_may_not_be_read_is_not_replaced(lab, wizard, monkeypatch):
    wizard("setup", "--yes")
    whole = lab.files(log=False)
    with monkeypatch.context() as patch:
        refuse_to_read(patch, lab.prefix / MARKER)
        assert list(findings(wizard, lab.prefix)) == ["environment-unreadable"]
        status, said = wizard("setup", "--yes", "--dir", lab.prefix)
    assert (status != 0, "You may not read" in said) == (True, True)
    assert lab.files(log=False) == whole


@pytest.mark.parametrize("name", ["journal.json", ""])
def test_a_journal_that_may_not_be_read_is_not_called_damaged(lab, wizard, monkeypatch, name):
    lab.changes.write_text(f"{lab.state_folder()}/journal.json", "{}")
    refuse_to_read(monkeypatch, Path(lab.state_folder(), name))
    status, said = wizard("undo", "--yes")
    assert (status, "You may not read" in said, "Delete" in said) == (2, True, False)


def refuse_to_read(monkeypatch, closed):
    """Refuse a path and all below it, as the system does. Real permissions would not bind a test that runs as root."""

    def guarded(real, also_itself):
        def call(path, *others, **options):
            meant = Path(os.path.realpath(path) if isinstance(path, str) else "/")
            if closed in meant.parents or (also_itself and closed == meant):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
            return real(path, *others, **options)

        return call

    monkeypatch.setattr("builtins.open", guarded(open, also_itself=True))
    monkeypatch.setattr(os, "scandir", guarded(os.scandir, also_itself=True))
    monkeypatch.setattr(os, "stat", guarded(os.stat, also_itself=False))


def test_what_an_interrupted_pip_leaves_is_named_only_where_it_matters(lab, wizard, broken):
    def commands():
        return findings(wizard, broken).get("tf-install-broken", {}).get("commands", [])

    shutil.copytree(lab.site / "numpy", lab.site / "~-mpy")
    assert commands() == []
    (lab.site / "numpy").rename(lab.site / "~umpy")
    assert "numpy==2.2.6" in commands()[0]
    (lab.site / "numpy-2.2.6.dist-info").rename(lab.site / "~umpy-2.2.6.dist-info")
    assert "numpy==2.2.6" in commands()[0]


def test_an_activated_venv_whose_python_is_gone_is_named(lab, wizard):
    venv = Path(lab.home(), "project/.venv")
    lab.changes.write_text(str(venv / "pyvenv.cfg"), f"home = /gone/bin\nversion = {PYTHON}.0\n")
    lab.changes.make_link(str(venv / "bin/python"), "/gone/bin/python")
    lab.variables["VIRTUAL_ENV"] = str(venv)
    assert "was made from is gone" in wizard("check")[1]
