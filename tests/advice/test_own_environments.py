"""Environments that people made themselves, and then broke with pip."""

import os
import subprocess
import venv
from dataclasses import replace

import pytest

from tests.explain.logs import explained, raised
from tests.fakes.machines import RTX_3060, Ubuntu, Windows, working_ubuntu
from wizard.diagnose.rules import diagnose
from wizard.diagnose.situation import situation_of
from wizard.diagnose.surroundings import lacking_packages
from wizard.errors import InputError
from wizard.host import local_host
from wizard.plan.advice import advise
from wizard.plan.repair import repair_job
from wizard.plan.routes import plan_routes
from wizard.scan import scan
from wizard.snapshot import Project

NEEDS = ("numpy (<2.0.0,>=1.23.5)", "protobuf (<5.0.0dev,>=3.20.3)", "h5py", "wrapt (<1.15)", "libclang")


def with_2_15(**changes):
    """A PC with no card, and a TensorFlow whose metadata lists what it needs. A package set to None is absent."""
    pc = Ubuntu()
    pc.python = pc.make_venv("/home/sam/tf", pc.install_python("3.11.9"), "3.11.9")
    packages = {"numpy": "1.26.4", "protobuf": "4.25.3", "h5py": "3.11.0", "wrapt": "1.14.1"} | changes
    pc.install_tensorflow(pc.python, "2.15.0", **{name: version for name, version in packages.items() if version})
    lines = [f"Requires-Dist: {each}" for each in (*NEEDS, "gast ; extra == 'other'")]
    pc.write(f"{pc.site_packages(pc.python)}/tensorflow-2.15.0.dist-info/METADATA", "\n".join(lines))
    return pc


def made_by_conda(pc, numpy):
    snapshot = scan(pc, pc.python)
    environment = replace(
        snapshot.environment,
        tensorflow=replace(snapshot.environment.tensorflow, from_conda=True),
        conda_packages={"tensorflow": "2.15.0", "tensorflow-base": "2.15.0", "numpy": numpy},
    )
    return replace(snapshot, environments=(environment,))


def advised(snapshot, code):
    return [each for each in advise(diagnose(snapshot), situation_of(snapshot)) if each.code == code]


def test_a_repair_never_asks_the_index_for_condas_tensorflow():
    job = repair_job(made_by_conda(with_2_15(numpy="2.2.6"), "1.26.4"))
    assert set(job.requirements) == {"numpy<2", "numpy<2.0.0,>=1.23.5"}


@pytest.mark.parametrize(("on_record", "start"), [("2.2.6", "conda install"), ("1.26.4", "/home/sam/tf/bin/python -m")])
def test_what_pip_wrote_over_condas_package_is_put_right_by_pip(on_record, start):
    (finding,) = advised(made_by_conda(with_2_15(numpy="2.2.6"), on_record), "numpy-incompatible")
    (command,) = finding.advice.commands
    assert command.startswith(start)
    assert ("tensorflow==" in command) == (start == "conda install")


@pytest.mark.parametrize(("name", "severity"), [("protobuf", "error"), ("wrapt", "error"), ("h5py", "warning")])
def test_a_package_that_tensorflow_needs_is_missed_and_put_back(name, severity):
    snapshot = scan(with_2_15(**{name: None}), "/home/sam/tf")
    (finding,) = advised(snapshot, "tf-install-broken")
    assert (finding.severity, name in finding.advice.commands[0]) == (severity, True)
    assert finding.requirement in repair_job(snapshot).requirements


def test_beside_condas_tensorflow_it_comes_back_within_tensorflows_limits():
    assert repair_job(made_by_conda(with_2_15(wrapt=None), "1.26.4")).requirements == ("wrapt<1.15",)


def test_one_that_has_files_and_no_record_or_is_not_essential_is_not_missed():
    pc = with_2_15(wrapt=None)
    pc.write(f"{pc.site_packages(pc.python)}/wrapt/__init__.py")
    assert advised(scan(pc, pc.python), "tf-install-broken") == []


def test_a_repair_removes_the_second_tensorflow():
    pc = with_2_15(tensorflow_cpu="2.12.0")
    job = repair_job(scan(pc, pc.python))
    assert {*job.removals, *job.reinstall} == {"tensorflow", "tensorflow-cpu"}


@pytest.mark.parametrize(
    ("error", "names_tensorflow"),
    [
        ("AttributeError: 'MessageFactory' object has no attribute 'GetPrototype'", True),
        ("ImportError: cannot import name 'runtime_version' from 'google.protobuf'", False),
    ],
)
def test_tensorflows_limits_hold_unless_the_log_asks_for_what_they_rule_out(error, names_tensorflow):
    situation = situation_of(scan(with_2_15(), "/home/sam/tf"))
    (command,) = advise(explained(error).findings, situation)[0].advice.commands
    assert ("tensorflow==2.15.0" in command) == names_tensorflow


def test_tensorflow_metadata_is_blamed_though_the_message_is_first_logged_far_from_it():
    message = "cannot import name 'runtime_version' from 'google.protobuf'"
    in_metadata = raised(f"ImportError: {message}", "/site-packages/tensorflow_metadata/proto/v0/anomalies_pb2.py")
    finding = explained(f"ERROR:absl:{message}\n" + "  another frame\n" * 100 + in_metadata).findings[0]
    assert "tensorflow-metadata" in str(finding.title)


def test_a_project_with_a_lock_file_adds_a_missing_package_with_its_own_tool():
    situation = replace(situation_of(scan(working_ubuntu())), tool="uv-project")
    (finding,) = advise([lacking_packages(Project("/p", lacking=("flask",)))], situation)
    assert finding.advice.commands == ("uv add flask",)


def test_condas_tensorflow_is_not_given_the_extra_that_would_replace_it():
    pc = with_2_15().fit_card(RTX_3060).install_driver("580.95.05")
    pc.install_tensorflow(pc.python, "2.18.0", numpy="1.26.4")
    with pytest.raises(InputError, match="cannot be put into an environment"):
        repair_job(made_by_conda(pc, "1.26.4"))


@pytest.mark.skipif(os.name == "nt", reason="activates it in sh")
def test_a_moved_venv_is_noticed_and_the_command_makes_activate_work_again(tmp_path):
    def moved(prefix):
        return advised(scan(local_host(), str(prefix)), "environment-moved")

    old, new = tmp_path / "old name", tmp_path / "new name"
    venv.create(old, symlinks=True)
    assert moved(old) == []
    old.rename(new)
    (finding,) = moved(new)
    script = f"{finding.advice.commands[0]} && . bin/activate && command -v python"
    done = subprocess.run(["sh", "-c", script], cwd=new, capture_output=True, text=True, check=True)
    assert (done.stdout.strip(), moved(new)) == (str(new / "bin/python"), [])


@pytest.mark.parametrize("line", ["set VIRTUAL_ENV={}", 'set "VIRTUAL_ENV={}"'])
@pytest.mark.parametrize(("folder", "count"), [(r"C:\old name\.venv", 1), (r"c:\NEW", 0), ("C:\\\ufffd", 0)])
def test_on_windows_the_old_place_is_read_from_activate_bat(line, folder, count):
    pc = Windows()
    python = pc.make_venv(r"C:\new", pc.install_python("3.10.11"), "3.10.11")
    pc.write(r"C:\new\pyvenv.cfg", pc.read_text(r"C:\new\pyvenv.cfg") + "include-system-site-packages = false")
    pc.write(r"C:\new\Scripts\activate.bat", f"@echo off\r\n{line.format(folder)}\r\n")
    assert len(advised(scan(pc, python), "environment-moved")) == count


def test_a_moved_venv_that_works_is_still_ready_for_the_live_test():
    pc = working_ubuntu()
    pc.write(
        "/home/sam/tf/pyvenv.cfg", pc.read_text("/home/sam/tf/pyvenv.cfg") + "include-system-site-packages = false"
    )
    pc.write("/home/sam/tf/bin/activate", "export VIRTUAL_ENV=/home/sam/gone\n")
    snapshot = scan(pc)
    assert len(advised(snapshot, "environment-moved")) == 1
    assert (plan_routes(snapshot)[0].job, plan_routes(snapshot)[0].steps) == (None, ())
