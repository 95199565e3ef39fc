"""A program that ran in an environment which was not made for it."""

import os
from dataclasses import replace

import pytest

from tests.explain.logs import raised_by
from tests.fakes.machines import working_ubuntu
from tests.run.test_causes_in_projects import answer, on_2_15, traceback
from tests.run.test_judging import NO_CARD, load_of, usage_of
from wizard.diagnose.origin import is_projects_own
from wizard.diagnose.rules import diagnose
from wizard.diagnose.situation import situation_of
from wizard.host import local_host
from wizard.installed_files import EnvironmentSpec, Marker
from wizard.plan.advice import advise
from wizard.run.runner import Outcome
from wizard.run.trouble import find_trouble
from wizard.run.verdict import judge
from wizard.scan import scan
from wizard.scan.disk import Disk
from wizard.scan.project_needs import probe_project
from wizard.snapshot import Driver, Project, ProjectLimit, ProjectPin

FOR_PROJECT = ("tf-gpu-wizard setup --project /p",)
STRANGER = Project("/p", is_stranger=True)
NO_ANTIALIAS = traceback("AttributeError: module 'PIL.Image' has no attribute 'ANTIALIAS'", "train.py")


def changed(snapshot, **fields):
    return replace(snapshot, environments=(replace(snapshot.environment, **fields),))


def made_for(snapshot, folder):
    return changed(snapshot, marker=Marker(spec=EnvironmentSpec(project=folder)))


def for_processor(snapshot):
    packages = dict(snapshot.environment.all_packages)
    packages["tensorflow-cpu"] = packages.pop("tensorflow")
    return changed(snapshot, all_packages=packages)


@pytest.mark.skipif(os.name == "nt", reason="makes a symbolic link")
@pytest.mark.parametrize(
    ("folder", "is_own"), [("p", True), ("p/train.py", True), (".", True), ("link", True), ("p2", False)]
)
def test_an_environment_is_its_projects_and_no_others(tmp_path, folder, is_own):
    (tmp_path / "p").mkdir()
    (tmp_path / "p/train.py").write_text("import tensorflow")
    (tmp_path / "link").symlink_to("p")
    environment = made_for(on_2_15(None), str(tmp_path / folder)).environment
    project = probe_project(Disk(local_host()), str(tmp_path / "p"), environment)
    assert is_projects_own(environment, project) == is_own


def test_another_projects_environment_does_not_silence_the_diagnosis():
    snapshot = on_2_15(Project("/p"), pillow="11.0")
    elsewhere = replace(made_for(snapshot, "/other"), project=STRANGER)
    assert answer(elsewhere, NO_ANTIALIAS).findings[0].advice.commands == FOR_PROJECT
    assert not answer(made_for(snapshot, "/p"), NO_ANTIALIAS).findings


def test_a_pin_on_tensorflow_holds_for_tensorflow_cpu():
    snapshot = for_processor(on_2_15(Project("/p", pins=(ProjectPin("tensorflow", "==2.8.0", "requirements.txt"),))))
    (finding,) = answer(snapshot, traceback("ImportError:\n`load_boston` has been removed", "train.py")).findings
    assert (finding.severity, finding.advice.commands) == ("error", FOR_PROJECT)


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("import pandas\ndf = df.append(row)", "AttributeError: 'DataFrame' object has no attribute 'append'"),
        (
            "import matplotlib.pyplot as plt\nplt.style.use('seaborn')",
            "OSError: 'seaborn' is not a valid package style",
        ),
    ],
)
def test_even_a_lone_script_is_read_for_the_versions_that_its_code_needs(tmp_path, monkeypatch, code, error):
    for name in ("HOME", "USERPROFILE"):  # the search for a project ends there
        monkeypatch.setenv(name, str(tmp_path))
    program = tmp_path / "train.py"
    program.write_text(f"import tensorflow\n{code}")
    project = scan(local_host(), program=str(program)).project
    snapshot = on_2_15(project, pandas="2.2.0", matplotlib="3.9.0")
    (finding,) = answer(snapshot, traceback(error, "train.py")).findings
    assert "train.py has code that needs" in str(finding.evidence[0])
    assert finding.advice.task.project == str(program)


def test_a_module_that_set_up_may_find_in_the_project_gets_that_command():
    output = traceback("ModuleNotFoundError: No module named 'my_own_package'", "train.py")
    assert "setup --project ." in str(answer(made_for(on_2_15(STRANGER), "/its old name"), output).note)
    assert "setup --project" not in str(answer(on_2_15(Project("/p"), made_for_it=True), output).note)


def test_a_python_with_no_tensorflow_is_not_offered_add():
    snapshot = changed(on_2_15(Project("/p", lacking=("pandas",))), tensorflow=None)
    finding = answer(snapshot, traceback("ModuleNotFoundError: No module named 'pandas'", "train.py")).findings[0]
    assert finding.advice.commands == FOR_PROJECT


def test_a_first_environment_gets_the_packages_of_the_program_that_was_run():
    pc = working_ubuntu()
    snapshot = replace(scan(pc, pc.install_python("3.12.3")), project=Project("/p"))
    finding = advise(diagnose(snapshot), replace(situation_of(snapshot), program="/p/train.py"))[0]
    assert (finding.code, finding.advice.task.project) == ("tf-not-installed", "/p")


def test_pip_is_not_told_to_write_tensorflow_over_tensorflow_cpu():
    snapshot = scan(working_ubuntu())
    output = traceback("TypeError: TensorFlowTrainer.fit() got an unexpected keyword argument 'workers'")
    output = output.replace('  File "train.py", line 3, in <module>\n    main()\n', "")
    assert "pip install" in answer(snapshot, output).findings[0].advice.commands[0]
    assert answer(for_processor(snapshot), output).findings[0].advice.commands[0].startswith("tf-gpu-wizard add")


def test_numpy_1_is_not_offered_by_hand_beside_a_tensorflow_that_it_crashes():
    output = traceback("AttributeError: module 'numpy' has no attribute 'float'", "/site-packages/numpy/__init__.py")
    finding = answer(scan(working_ubuntu()), output).findings[0]
    assert "--tensorflow 2.17" in finding.advice.commands[0]
    assert not any("pip install" in str(fix) for fix in finding.fixes)


@pytest.mark.parametrize(("call", "has_command"), [("tf.keras.layers.Rescaling(2)", False), ("tf.constant(1)", True)])
def test_an_older_release_is_offered_only_where_the_code_allows_one(tmp_path, call, has_command):
    (tmp_path / "train.py").write_text(f"import tensorflow as tf\n{call}")
    snapshot = on_2_15(probe_project(Disk(working_ubuntu()), str(tmp_path)))
    finding = answer(snapshot, raised_by("print(h.history['acc'])", "KeyError: 'acc'")).findings[0]
    assert str(finding.fixes[0]).startswith("Write 'accuracy' in place of 'acc'.")
    assert (bool(finding.advice.commands), "1.13" in str(finding.fixes[0])) == (has_command, has_command)


def test_a_run_that_ended_well_is_not_told_that_it_needs_another_release():
    limit = ProjectLimit("Keras 2.10.0", "model.h5", 0, ("2.10",), is_used=True)
    snapshot = replace(on_2_15(Project("/p", ("2.10.1",), (limit,))), cards=(), driver=Driver("missing"))
    usage = usage_of(NO_CARD)
    outcome = Outcome(0, False, usage, judge(usage, load_of(), 1), (), "", False)
    assert "project-mismatch" in [each.code for each in diagnose(snapshot)]
    assert [each.code for each in find_trouble(outcome, snapshot).findings] == ["no-nvidia-gpu"]


def test_a_missing_package_is_named_though_another_line_needs_an_older_one():
    snapshot = on_2_15(Project("/p", code_needs=(ProjectPin("pandas", "<2", "train.py"),)), pandas="2.2.0")
    (finding,) = answer(snapshot, traceback("ModuleNotFoundError: No module named 'seaborn'", "train.py")).findings
    assert finding.code == "package-missing"
