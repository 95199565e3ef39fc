"""A project's age, and the release that follows from it."""

import os
import shutil
import subprocess
from datetime import date, datetime

import pytest

from tests.fakes.machines import RTX_2070, RTX_3060, RTX_5070, Ubuntu, Windows
from wizard.installed_files import EnvironmentSpec
from wizard.plan.needs import plan_needs
from wizard.project import read_project
from wizard.scan import scan
from wizard.setup.flow import project_route

CODE = dict.fromkeys(["train.py", "model.py", "data.py"], "import tensorflow")


def dated(root, *days):
    for name, day in zip(CODE, days, strict=False):
        time = datetime.fromisoformat(f"{day}T12:00").timestamp()
        os.utime(root / name, (time, time))
    return root


@pytest.mark.parametrize(
    ("days", "changed"),
    [
        (["2020-08-21"] * 3, "2020-08-21"),
        (["2020-08-21", "2020-08-21", "2025-01-01"], "2020-08-21"),  # unpacked, and one file edited since
        (["2020-08-21", "2021-01-01", "2022-02-02"], "2022-02-02"),
        (["1980-01-01"] * 3, ""),
    ],
)
def test_the_files_times_give_the_day(folder, days, changed):
    assert read_project(dated(folder(CODE), *days)).last_changed == changed


@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
def test_a_clone_has_the_day_of_its_last_change_to_code(folder, monkeypatch):
    root = folder({**CODE, "README.md": ""})
    git = ["git", "-C", root, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    subprocess.run([*git, "init", "-q"], check=True)
    for files, day in (("*.py", "2021-06-01"), ("README.md", "2025-01-01")):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{day}T12:00:00")
        subprocess.run([*git, "add", files], check=True)
        subprocess.run([*git, "commit", "-qm", "Add"], check=True)
    needs = read_project(root)
    assert (needs.last_changed, needs.newest_then) == ("2021-06-01", "2.5")
    monkeypatch.setenv("PATH", "")
    assert read_project(root).last_changed == str(date.today())


def test_a_damaged_repository_is_read_like_any_folder(folder):
    assert read_project(dated(folder({**CODE, ".git/HEAD": "?"}), *["2022-06-01"] * 3)).newest_then == "2.9"


@pytest.mark.parametrize(
    ("pc", "card", "day", "release"),
    [
        (Ubuntu, RTX_3060, "2022-06-01", "2.9"),
        (Ubuntu, RTX_2070, "2018-06-01", "2.4"),
        (Windows, RTX_2070, "2018-06-01", "2.5"),
        (Windows, RTX_3060, "2023-06-01", None),
        (Ubuntu, RTX_5070, "2021-06-01", "later"),
    ],
)
def test_old_code_gets_the_release_of_its_time_if_that_suits_the_card(folder, pc, card, day, release):
    snapshot = scan(pc().fit_card(card))
    root = folder(CODE)
    usual = plan_needs(snapshot, read_project(root)).plan
    answer = plan_needs(snapshot, read_project(dated(root, *[day] * 3)))
    job = project_route(snapshot, EnvironmentSpec(project=str(root))).job
    assert (answer.plan.gpu, job.build.release) == (True, answer.plan.release)
    if release == "later":
        assert answer.plan.release >= (2, 16)
    else:
        assert job.build.name == (release or usual.choice.build.name)
    is_older = answer.plan.release != usual.release
    assert any(day in str(each.title) for each in answer.findings) == is_older
    assert any(day in str(each) for each in job.cautions) == is_older


def test_a_version_that_is_asked_for_outranks_the_age(folder):
    needs = read_project(dated(folder(CODE), *["2021-06-01"] * 3), "2.21")
    assert plan_needs(scan(Ubuntu().fit_card(RTX_3060)), needs).plan.release == (2, 21)


@pytest.mark.parametrize(("day", "release"), [("2017-09-01", (1, 15)), ("2020-03-01", (2, 1))])
def test_keras_code_from_before_tensorflow_2_stays_on_1_where_no_later_cuda_is_to_be_had(folder, day, release):
    root = folder({"train.py": "import keras\nkeras.Model(input=a, output=b)"})
    assert plan_needs(scan(Ubuntu().fit_card(RTX_2070)), read_project(dated(root, day))).plan.release == release


def test_code_from_before_tensorflow_2_does_not_skip_ahead_over_the_releases_that_it_rules_out(folder):
    code = "import keras\nkeras.backend.get_session(), keras.utils.to_categorical"
    needs = read_project(dated(folder({"train.py": code}), "2019-01-13"))
    assert plan_needs(scan(Ubuntu().fit_card(RTX_2070)), needs).plan.release == (1, 15)
