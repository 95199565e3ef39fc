"""On Windows, the first command leads to where the program runs on the card."""

from dataclasses import replace

import pytest

from tests.advice.test_own_environments import advised
from tests.explain.logs import TENSORFLOW_INIT, explained, raised
from tests.fakes.machines import RTX_3060, Windows, working_windows
from wizard.plan.needs import plan_needs
from wizard.plan.repair import repair_job
from wizard.project import read_project
from wizard.scan import scan
from wizard.snapshot import Project, ProjectLimit


def gaming_pc():
    return Windows().fit_card(RTX_3060).install_driver("560.94")


@pytest.mark.parametrize(("prefix", "project"), [(r"C:\mnist\.venv", r"C:\mnist"), (r"C:\envs\tf", "")])
def test_the_environment_that_follows_a_projects_own_venv_is_made_for_that_project(prefix, project):
    pc = gaming_pc()
    python = pc.make_venv(prefix, pc.install_python("3.12.4"), "3.12.4")
    snapshot = replace(
        scan(pc.install_tensorflow(python, "2.19.0", numpy="2.1.3"), python), project=Project(r"C:\mnist")
    )
    assert advised(snapshot, "tf-cpu-only")[0].advice.task.project == project


def test_a_repair_removes_the_tensorflow_intel_that_a_downgrade_left():
    pc = working_windows()
    pc.pip_install(pc.python, tensorflow_intel="2.15.0").install_tensorflow(pc.python, "2.10.1", numpy="1.26.4")
    assert repair_job(scan(pc)).removals == ("tensorflow-intel",)


def test_the_command_for_wsl_has_the_release_and_the_project(tmp_path):
    (tmp_path / "requirements.txt").write_text("tensorflow==2.15.0")
    findings = plan_needs(scan(gaming_pc()), read_project(str(tmp_path))).findings
    (fix,) = (str(each.fixes[0]) for each in findings if each.code == "tf-cpu-only")
    assert "setup --wsl --tensorflow 2.15 --project" in fix


def test_python_means_the_stores_python_where_that_is_what_it_starts():
    pc = gaming_pc()
    python = pc.install_store_python("3.10")
    assert scan(pc, "python").selected == python


def test_a_project_that_allows_several_releases_is_said_to_need_their_range():
    limit = ProjectLimit("keras.ops", "train.py", 1, ("2.16", "2.22"), is_used=True)
    snapshot = replace(scan(working_windows()), project=Project(r"C:\p", ("2.22.0", "2.16.2"), (limit,)))
    assert "needs TensorFlow 2.16\N{EN DASH}2.22" in str(advised(snapshot, "project-mismatch")[0].title)


def test_the_distutils_that_tensorflow_misses_comes_with_setuptools():
    finding = explained(raised("ModuleNotFoundError: No module named 'distutils'", TENSORFLOW_INIT)).findings[0]
    assert finding.requirement == "setuptools"
