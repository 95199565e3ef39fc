"""An old pin beside later packages, and a package whose only wheels are of another time than the project."""

import io
import sys

import pytest

from tests.setup.projects import installed, offer, offer_build_tools, set_up, unlisted
from wizard.catalog.table import read_table
from wizard.setup.conda_builds import only_to_compile
from wizard.setup.problem import Problem, Wanted
from wizard.setup.quirks import unstated_limits, ways_past_limits


@pytest.fixture
def flask(lab):
    offer(lab, "flask", "2.0.1", "2021-05-21", requires=["werkzeug>=2"])
    offer(lab, "flask", "2.2.5", "2023-05-02", requires=["werkzeug>=2"])
    offer(lab, "flask", "3.0.0", requires=["werkzeug>=3"])
    offer(lab, "werkzeug", "2.3.8")
    offer(lab, "werkzeug", "3.0.1")


@pytest.mark.usefixtures("flask")
def test_an_old_pin_holds_back_what_it_does_not_declare(lab, wizard, project):
    status, said = set_up(wizard, project("flask==2.0.1", code="import flask"))
    found = installed(lab.prefix)
    assert (status, found["flask"], found["werkzeug"]) == (0, "2.0.1", "2.3.8"), said


@pytest.mark.usefixtures("flask")
@pytest.mark.parametrize(("code", "version"), [("import flask", "2.2.5"), ("import tensorflow", "2.0.1")])
def test_where_that_cannot_be_held_an_imported_pin_moves_to_the_nearest_that_works(lab, wizard, project, code, version):
    status, said = set_up(wizard, project("flask==2.0.1", "werkzeug==3.0.1", code=code))
    found = installed(lab.prefix)
    assert (status, found["flask"], found["werkzeug"]) == (0, version, "3.0.1"), said
    assert ("takes 2.2.5. flask 2.0.1 needs werkzeug<3." in said) == (version == "2.2.5"), said


def test_a_package_of_tensorflows_own_is_not_moved_past_a_limit():
    versions = {"numpy": "1.19.5", "pybullet": "3.2.5"}
    problem = Problem(None, "tensorflow", "2.4.4", "", (), (), kept={"numpy": "1.19.5"})
    assert [each.requirement for each in unstated_limits(problem, versions)] == ["pybullet<3.0.9"]
    assert not list(ways_past_limits(problem, versions))


def test_each_unstated_limit_ends_at_one_version_or_holds_for_all():
    for row in read_table("unstated_limits"):
        assert not row["versions"] or row["versions"].removeprefix("<").replace(".", "").isdecimal(), row


@pytest.mark.parametrize(
    ("wheel", "day", "is_built"),
    [
        ("0.2", "2020-03-01", True),
        ("0.2", "2023-01-01", False),
        ("0.9", "2026-09-01", True),
        ("0.9", "2025-01-01", False),
        ("0.3.1", "2026-09-01", False),
    ],
)
def test_the_source_of_the_day_beats_a_wheel_that_is_years_off(lab, wizard, project, monkeypatch, wheel, day, is_built):
    offer_build_tools(lab)
    unlisted(lab, lab.mirror.add_source("tensorflow", "films", "0.3", {"films.py": ""}), "2023-06-01")
    offer(lab, "films", wheel, day)
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\nn\n"))
    said = wizard("setup", "--project", project("films", code="import films"), "--no-extras")[1]
    assert ("install scripts: films 0.3\n" in said, f"Install films {wheel}" in said) == (is_built, not is_built), said


def test_a_package_whose_pin_has_no_file_and_of_which_no_other_version_fits_is_left_out(lab, wizard, project):
    offer(lab, "runtime", "2.7", requires=["numpy>=2"])
    offer(lab, "numpy", "2.1.0")
    said = set_up(wizard, project("runtime==2.1", code="import runtime"))[1]
    assert ("runtime is left out." in said, "tensorflow" in installed(lab.prefix)) == (True, True), said


def test_mpi4py_comes_from_conda_forge_whatever_wheels_the_index_has():
    problem = Problem(None, "tensorflow", "2.15.0", "", (Wanted("mpi4py", ">=3"), Wanted("tqdm")), ())
    assert only_to_compile(None, problem) == [Wanted("mpi4py", ">=3")]
