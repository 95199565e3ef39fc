"""A project gets the packages of the day when its code was last changed, within its TensorFlow's time."""

import os
from datetime import datetime

import pytest

from tests.setup.projects import installed, offer, set_up


def last_changed_on(folder, day):
    noon = datetime.fromisoformat(f"{day}T12:00").timestamp()
    os.utime(folder / "train.py", (noon, noon))
    return folder


@pytest.fixture
def plots(lab, project):
    """TensorFlow 2.15 was the newest from 2023-11-14 to 2024-03-08."""
    for version, day in {"1.0": "2023-11-01", "2.0": "2024-01-20", "3.0": "2024-03-01", "4.0": "2024-06-01"}.items():
        offer(lab, "plots", version, day)
    return project("plots", code="import tensorflow, plots")


@pytest.mark.parametrize(("day", "version"), [("2023-11-20", "2.0"), ("2024-02-20", "2.0"), ("2025-01-01", "3.0")])
def test_packages_are_no_later_than_the_code_once_companions_have_followed(lab, wizard, plots, day, version):
    status, said = set_up(wizard, last_changed_on(plots, day))
    assert (status, installed(lab.prefix)["plots"]) == (0, version), said


@pytest.mark.parametrize(("first", "then"), [("2024-02-20", "2025-01-01"), ("2025-01-01", "2024-02-20")])
def test_editing_the_code_moves_no_package(lab, wizard, plots, first, then):
    set_up(wizard, last_changed_on(plots, first))
    before = installed(lab.prefix)
    assert (set_up(wizard, last_changed_on(plots, then))[0], installed(lab.prefix)) == (0, before)


def test_an_addition_is_of_the_environments_day(lab, wizard, plots, project):
    set_up(wizard, last_changed_on(project(), "2024-02-20"))
    status, said = wizard("add", "--python", lab.prefix / "bin/python", "--yes", "plots")
    assert (status, installed(lab.prefix)["plots"]) == (0, "2.0"), said


def test_pins_that_clash_give_way_in_a_list_from_before_pip_refused_them(lab, wizard, project, monkeypatch):
    monkeypatch.setattr("wizard.setup.project_look_up._PIP_REFUSES_CONFLICTS", "2025-01-01")
    offer(lab, "picky", "1.0", requires=["tqdm>=5"])
    status, said = set_up(wizard, project("picky==1.0", "tqdm==4.0", code="import picky"))
    assert (status, "asks for tqdm==4.0, but the wizard takes 5.0. picky needs tqdm>=5." in said) == (0, True), said
