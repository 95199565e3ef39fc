"""Planning TensorFlow 1 mode, and the advice that leads into it and out of it. tests/real runs the mode itself."""

import shlex
from dataclasses import replace
from importlib.resources import files

import pytest

from tests.advice.test_commands import in_project, ubuntu_without_libraries
from tests.fakes.machines import RTX_2070, RTX_3060, RTX_5070, Ubuntu, Windows
from tests.run.test_causes_in_projects import answer, traceback
from wizard.catalog import tf1_mode
from wizard.catalog.builds import last_of_tensorflow_1
from wizard.cli import main
from wizard.diagnose.rules import diagnose
from wizard.diagnose.situation import situation_of
from wizard.errors import InputError
from wizard.installed_files import MARKER, EnvironmentSpec
from wizard.plan.advice import advise
from wizard.plan.fixes import fix_for
from wizard.plan.lock import marker_with
from wizard.plan.lock_file import lock_file_of, lock_from_file, parse_lock_file
from wizard.plan.mend import mend_job
from wizard.plan.needs import plan_needs
from wizard.plan.own_commands import setup_command
from wizard.plan.ways import is_likely_to_work
from wizard.project import read_project
from wizard.scan import scan
from wizard.scan.disk import Disk
from wizard.scan.project_needs import probe_project
from wizard.setup.flow import project_route

OLD_CODE = "import tensorflow as tf\ntf.contrib.layers.flatten(tf.placeholder(tf.float32))\n"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "train.py").write_text(OLD_CODE)
    return tmp_path


def pc_with(card=RTX_3060, system=Ubuntu):
    return system().fit_card(card).install_driver("580.95.05")


def job_for(pc, project, **choices):
    return project_route(scan(pc), EnvironmentSpec(project=str(project), **choices)).job


def set_up(pc, job):
    """Lay a job's environment out on a made-up PC, and give the scan of it."""
    python = pc.install_python("3.7.12", job.prefix)
    pc.install_tensorflow(python, job.build.install, keras="2.2.4")
    marker = marker_with(job.marker, [pin for pin in job.pins if pin.group == "tensorflow"])
    pc.write(f"{job.prefix}/{MARKER}", marker.text())
    return scan(pc, python)


def in_mode(project):
    pc = pc_with()
    snapshot = set_up(pc, job_for(pc, project, tf1_mode=True))
    return pc, replace(snapshot, project=probe_project(Disk(pc), str(project)))


@pytest.mark.parametrize("system", [Ubuntu, Windows])
def test_needs_keeps_its_plan_and_offers_the_mode(project, system):
    snapshot = scan(pc_with(system=system))
    found = plan_needs(snapshot, read_project(project))
    assert (found.plan.tensorflow, found.plan.gpu) == ("1.15.5", False)
    way = found.alternatives[0].to_json()
    assert [way[key] for key in ("tf1_mode", "tensorflow", "python", "gpu", "breaks")] == [
        True,
        "2.5.3",
        "3.7",
        True,
        [],
    ]
    (finding,) = advise(found.findings, situation_of(snapshot))
    assert (finding.code, "--cpu" in finding.advice.commands[0]) == ("gpu-too-new", True)
    assert str(finding.fixes[1]).endswith("--tf1-mode")


@pytest.mark.parametrize(
    ("card", "file", "text"),
    [
        (RTX_2070, "train.py", OLD_CODE),
        (RTX_3060, "train.py", "import tensorflow as tf\ntf.keras.Sequential()"),
        (RTX_2070, "requirements.txt", "tensorflow==1.12.0"),
        (RTX_3060, "requirements.txt", "tensorflow==2.2.0"),
        (RTX_3060, "requirements.txt", "tensorflow<2.3"),
    ],
)
def test_it_is_not_offered_where_it_is_not_needed_or_of_no_use(tmp_path, card, file, text):
    (tmp_path / file).write_text(text)
    assert not any(way.tf1_mode for way in plan_needs(scan(pc_with(card)), read_project(tmp_path)).alternatives)


@pytest.mark.parametrize(
    ("card", "code", "obstacle"),
    [
        (RTX_3060, "tf.contrib.memory_stats.BytesInUse()", "line 3 uses tensorflow.contrib.memory_stats"),
        (RTX_3060, "from tensorflow.contrib import ffmpeg", "tensorflow.contrib.ffmpeg"),
        (RTX_3060, "tf.contrib.gan.gan_model()", "tensorflow.contrib.gan"),
        (RTX_5070, "# tf.contrib.ffmpeg", ""),
    ],
)
def test_a_doubt_about_the_code_or_the_card_is_known(project, card, code, obstacle):
    (project / "train.py").write_text(OLD_CODE + code)
    snapshot = scan(pc_with(card))
    found = plan_needs(snapshot, read_project(project))
    way = next(way for way in found.alternatives if way.tf1_mode)
    assert [obstacle in str(each).replace(",", "") for each in way.breaks] == [True] * bool(obstacle)
    assert not is_likely_to_work(snapshot, way)


@pytest.mark.parametrize(("pin", "day"), [("1.15.0", "2020-01"), ("1.4.0", "2018-01")])
def test_the_environment_gets_the_packages_of_the_pinned_releases_time(project, pin, day):
    (project / "requirements.txt").write_text(f"tensorflow-gpu=={pin}")
    job = job_for(pc_with(system=Windows), project, tf1_mode=True)
    assert (job.build.name, job.gpu, job.python_version, job.marker.day[:7]) == ("2.5", True, (3, 7), day)
    assert {"tensorflow==2.5.3", "h5py<3", "keras<2.4"} <= set(job.constraints)
    assert [pin.version for pin in job.pins if pin.group == "contrib"] == ["1.15.5"]
    assert "--tf1-mode" in setup_command(scan(Windows()), job)


def test_code_that_is_ready_for_a_missing_operation_has_no_obstacle(project):
    fallback = "try:\n    peak = tf.contrib.memory_stats.MaxBytesInUse()\nexcept tf.errors.NotFoundError:\n    peak = 0"
    (project / "train.py").write_text(OLD_CODE + fallback)
    assert read_project(project).tf1_mode_gaps == ()


def test_a_project_for_tensorflow_2_is_refused(tmp_path):
    (tmp_path / "requirements.txt").write_text("tensorflow==2.10.0")
    with pytest.raises(InputError, match="not written for TensorFlow 1"):
        job_for(pc_with(), tmp_path, tf1_mode=True)


@pytest.mark.parametrize("first", [True, False])
def test_the_two_kinds_of_environment_stay_apart(project, first):
    pc = pc_with()
    job = job_for(pc, project, tf1_mode=first)
    assert any("--tf1-mode" in str(each) for each in job.cautions) != first
    set_up(pc, job)
    assert job_for(pc, project, tf1_mode=not first).prefix != job.prefix
    with pytest.raises(InputError, match="TensorFlow 1 mode"):
        job_for(pc, project, tf1_mode=not first, folder=job.prefix)


def test_the_mode_survives_a_repair_and_a_lock_file(project):
    _pc, snapshot = in_mode(project)
    job = mend_job(snapshot)
    assert (job.is_in_tf1_mode, job.marker.spec.tf1_mode, "h5py<3" in job.constraints) == (True, True, True)
    recipe = job_for(pc_with(), project, tf1_mode=True).wish.locks[0].recipe
    file = parse_lock_file(lock_file_of(recipe, True, job.pins, tf1_mode=True).text(), "a.lock.json")
    lock = lock_from_file(snapshot, EnvironmentSpec(), file)
    assert (lock.spec.tf1_mode, lock.tensorflow.version, "h5py<3" in lock.constraints) == (True, "2.5.3", True)
    assert "contrib" in {pin.group for pin in lock.pins}


def test_check_finds_no_fault_with_the_projects_code_or_keras_in_the_mode(project):
    (project / "requirements.txt").write_text("tensorflow==1.12.0\nkeras==2.2.4")
    codes = {each.code for each in diagnose(in_mode(project)[1])}
    assert codes.isdisjoint({"project-mismatch", "keras-incompatible", "tf1-api"})


@pytest.mark.parametrize(
    ("error", "severity"),
    [
        ("NotFoundError: TensorFlow 1 mode has no operation Resampler", "error"),
        ("ValueError: Input has undefined rank", "warning"),
    ],
)
def test_a_failure_in_the_mode_leads_to_tensorflow_1_itself(project, error, severity):
    finding = answer(in_mode(project)[1], traceback(error)).findings[0]
    assert (finding.severity, finding.advice.commands) == (
        severity,
        (f"tf-gpu-wizard setup --cpu --project {shlex.quote(str(project))}",),
    )


def test_check_leads_a_project_for_tensorflow_1_from_its_own_environment_to_the_mode():
    pc = ubuntu_without_libraries("1.15.5", version="3.7.12", numpy="1.18.5")
    _snapshot, first = in_project(pc, "1.15.5")
    assert first.advice.commands == ("tf-gpu-wizard setup --project /home/sam --tf1-mode",)
    snapshot = scan(pc, pc.python)
    outside = advise(diagnose(snapshot), situation_of(snapshot))[0]
    assert "--tf1-mode" not in outside.advice.commands[0]
    assert "setup --project . --tf1-mode" in str(outside.advice.cautions[-1])


def test_the_fix_has_a_button(project):
    pc = ubuntu_without_libraries("1.15.5", version="3.7.12", numpy="1.18.5")
    snapshot = replace(scan(pc, pc.python), project=probe_project(Disk(pc), str(project)))
    assert fix_for(snapshot, diagnose(snapshot)[0], project_route).route.job.is_in_tf1_mode


def test_a_program_that_misses_tensorflow_1_gets_that_first_and_the_mode_as_an_offer(project):
    pc = ubuntu_without_libraries("2.19.0")
    snapshot = replace(scan(pc, pc.python), project=probe_project(Disk(pc), str(project)))
    failure = traceback("AttributeError: module 'tensorflow' has no attribute 'contrib'", "train.py")
    advice = answer(snapshot, failure).findings[0].advice
    assert ("--tf1-mode" in advice.commands[0], "--tf1-mode" in str(advice.cautions[-1])) == (False, True)


@pytest.mark.parametrize("command", [["setup"], ["download", "stick"]])
@pytest.mark.parametrize("options", [[], ["--project", ".", "--tensorflow", "2.10"]])
def test_the_option_needs_a_project_and_chooses_the_version_itself(command, options, capsys):
    assert main([*command, *options, "--tf1-mode"], pc_with()) == 2
    assert "--tf1-mode goes with --project" in capsys.readouterr().err


def test_the_facts_of_the_mode_agree_with_the_tables_and_with_the_code_that_runs_in_it(project):
    runtime = (files("wizard") / "resources/environment/tf_gpu_wizard_tf1_mode.py").read_text(encoding="utf-8")
    assert f'"{tf1_mode.CONTRIB_FOLDER}"' in runtime
    assert f'"{tf1_mode.SWITCH}"' in runtime
    assert last_of_tensorflow_1() == tf1_mode.STANDS_FOR
    assert job_for(pc_with(), project, tensorflow="2.5").build.install.endswith(tf1_mode.VERSION)
