"""The commands of a first fix, on made-up PCs. tests/real/test_advice.py types them into real environments."""

import json
import shlex
from dataclasses import replace

import pytest

from tests.fakes.machines import GTX_1080, RTX_3060, RTX_5070, Ubuntu, Windows, working_ubuntu, working_windows
from wizard.commands.parser import build_parser
from wizard.diagnose.causes import hardware, libraries, python
from wizard.diagnose.packages import package_findings
from wizard.diagnose.rules import diagnose
from wizard.diagnose.situation import Situation, situation_of
from wizard.explain import explain
from wizard.explain.situation import situation_in_log
from wizard.plan.advice import advise
from wizard.plan.advice.pins import can_both_hold
from wizard.plan.fixes import fix_for
from wizard.plan.repair import repair_job
from wizard.scan import scan
from wizard.setup.wishes import project_route
from wizard.snapshot import Project, ProjectLimit, ProjectPin

FIT_2_10 = '"tensorflow==2.10.1" "numpy<2" "protobuf<3.20" "keras==2.10.*"'


def advised(pc, python=None, **facts):
    snapshot = scan(pc, python or getattr(pc, "python", None))
    return advise(diagnose(snapshot), replace(situation_of(snapshot), **facts))


def first_commands(pc, python=None, **facts):
    return list(advised(pc, python, **facts)[0].advice.commands)


def numpy_2_on_windows():
    pc = working_windows()
    return pc.pip_install(pc.python, numpy="2.2.6")


def wheels_of_2_16_unfound():
    pc = working_ubuntu("2.16.1", cudnn="8.9.7.29", unsearched=("cublas", "cufft", "cusolver", "cusparse", "cudnn"))
    return pc.pip_install(pc.python, numpy="1.26.4")


def ubuntu_without_libraries(tensorflow, card=RTX_3060, version="3.11.9", numpy="1.26.4"):
    pc = Ubuntu().fit_card(card).install_driver("580.95.05")
    pc.python = pc.make_venv("/home/sam/tf", pc.install_python(version), version)
    return pc.install_tensorflow(pc.python, tensorflow, numpy=numpy) if tensorflow else pc


def toolkit_off_path():
    pc = Windows().fit_card(RTX_3060).install_driver()
    pc.install_cuda("11.2", on_path=False)
    pc.install_cudnn("8.1.0", r"C:\tools\cuda\bin")
    pc.python = pc.install_python("3.10.11")
    return pc.install_tensorflow(pc.python, "2.10.1")


def too_new_for_windows():
    pc = Windows().fit_card(RTX_3060).install_driver()
    pc.python = pc.install_python("3.12.3")
    return pc.install_tensorflow(pc.python, "2.19.0", numpy="2.1.3")


@pytest.mark.parametrize(
    ("quoted", "pc", "log"),
    [
        (
            "--os windows --tensorflow 2.10.1 --numpy 2.2.6",
            numpy_2_on_windows,
            "TensorFlow version: 2.10.1\nC:\\Users\\sam\\a.py\nAttributeError: _ARRAY_API not found",
        ),
        (
            "--os linux --tensorflow 2.15.1 --cuda none",
            lambda: ubuntu_without_libraries("2.15.1"),
            "TensorFlow version: 2.15.1\nCould not load dynamic library 'libcudart.so.12'",
        ),
        (
            "--os windows --tensorflow 2.10.1 --cuda 12.4",
            lambda: working_windows(cuda="12.4"),
            "TensorFlow version: 2.10.1\nCould not load dynamic library 'cudart64_110.dll'",
        ),
    ],
)
def test_check_compat_and_explain_agree(cli, tmp_path, quoted, pc, log):
    pc = pc()
    (tmp_path / "log").write_text(log)
    runs = (("check", "--python", pc.python), ("compat", *quoted.split()), ("explain", tmp_path / "log"))
    answers = []
    for arguments in runs:
        first = json.loads(cli(*arguments, "--json", pc=pc)[1])["findings"][0]
        said = "\n".join([first["fix"], *first["commands"], first["wizard_command"]])
        # Only a scan knows the interpreter's path, and a log may give the release without its patch.
        for patch in ("2.10", "2.15"):
            said = said.replace(f"]=={patch}.*", f"]=={patch}.1").replace(f"flow=={patch}.*", f"flow=={patch}.1")
        answers.append(said.replace(pc.python, "python"))
    assert answers == [answers[0]] * 3


@pytest.mark.parametrize(
    ("tool", "command"),
    [
        ("pip", rf"C:\Users\sam\tf\Scripts\python.exe -m pip install {FIT_2_10}"),
        ("uv", rf"uv pip install --python C:\Users\sam\tf\Scripts\python.exe {FIT_2_10}"),
        ("poetry", 'poetry add "numpy<2" "protobuf<3.20" "keras==2.10.*"'),
        ("uv-project", 'uv add "numpy<2" "protobuf<3.20" "keras==2.10.*"'),
    ],
)
def test_the_command_is_for_the_users_tool(tool, command):
    assert first_commands(numpy_2_on_windows(), tool=tool) == [command]


@pytest.mark.parametrize(("installer", "program"), [("pip", "python.exe"), ("uv", "uv"), ("Poetry 2.1.3", "poetry")])
def test_the_tool_is_the_one_that_installed_tensorflow(installer, program):
    pc = numpy_2_on_windows()
    pc.write(f"{pc.site_packages(pc.python)}/tensorflow-2.10.1.dist-info/INSTALLER", installer)
    assert first_commands(pc)[0].split()[0].endswith(program)


def test_conda_adds_the_libraries_to_its_environment():
    pc = Windows().fit_card(RTX_3060).install_driver()
    pc.python = pc.make_conda_environment("tf", "3.10.13")
    pc.install_tensorflow(pc.python, "2.10.1")
    assert first_commands(pc) == [
        r'conda install -p C:\Users\sam\miniconda3\envs\tf -c conda-forge "cudatoolkit=11.2" "cudnn=8.1"'
    ]


@pytest.mark.parametrize(
    ("variables", "start"),
    [
        ({"PSMODULEPATH": "x"}, r"& 'C:\Users\田中 太郎\tf\Scripts\python.exe' -m pip"),
        ({"PSMODULEPATH": "x", "PROMPT": "$P$G"}, r'"C:\Users\田中 太郎\tf\Scripts\python.exe" -m pip'),
    ],
)
def test_the_command_is_for_the_users_shell(cli, variables, start):
    pc = Windows("田中 太郎").fit_card(RTX_3060).install_driver()
    pc.install_cudnn("8.1.0", pc.install_cuda("11.2"))
    interpreter = pc.make_venv(rf"{pc.home()}\tf", pc.install_python("3.10.11"), "3.10.11")
    pc.install_tensorflow(interpreter, "2.10.1", numpy="2.2.6").variables.update(variables)
    assert start in cli("check", "--python", interpreter, pc=pc)[1]


def test_wheels_that_are_overlooked_get_one_fix_and_no_ldconfig(cli):
    pc = wheels_of_2_16_unfound()
    errors = [each for each in advised(pc) if each.severity == "error"]
    assert {each.advice.commands for each in errors} == {(f"tf-gpu-wizard setup --repair {pc.python}",)}
    assert all(name in str(errors[0].fixes[1]) for name in ("cublas", "cufft", "cusolver", "cusparse"))
    assert "ldconfig" not in cli("check", "--python", pc.python, pc=pc)[1]


def test_one_command_brings_the_libraries_and_fits_numpy_with_its_neighbours():
    pc = ubuntu_without_libraries("2.15.1", numpy="2.2.6")
    pc.pip_install(pc.python, pandas="3.0.0")
    errors = [each for each in advised(pc) if each.severity == "error"]
    assert len(errors) == 3
    assert {each.advice.commands for each in errors} == {
        (f'{pc.python} -m pip install "tensorflow[and-cuda]==2.15.1" "numpy<2" "keras==2.15.*" pandas',)
    }


def test_scikeras_steps_back_with_keras():
    pc = working_ubuntu("2.15.1")
    pc.pip_install(pc.python, keras="3.4.1", scikeras="0.13.0")
    assert first_commands(pc)[-1].endswith('"keras==2.15.*" scikeras')


def test_the_fix_for_2_21_includes_its_link_and_a_cudnn_for_the_card():
    install, link = first_commands(ubuntu_without_libraries("2.21.0", GTX_1080))
    assert install.endswith('"tensorflow[and-cuda]==2.21.0" "numpy<2.6" "nvidia-cudnn-cu12==9.10.2.21"')
    assert link.startswith("ln -sf ../../cusolver/lib/libcusolver.so.11 /home/sam/tf/lib/python3.11/site-packages/")


def test_both_folders_go_on_path_at_once():
    first = advised(toolkit_off_path())[0]
    assert "--fix-path" in first.advice.commands[0]
    assert "v11.2" in str(first.fixes[0])
    assert r"C:\tools\cuda\bin" in str(first.fixes[0])


def test_a_card_too_new_for_windows_is_sent_to_wsl():
    (finding,) = advise([python.WINDOWS_CUT_OFF(tensorflow="2.19")], Situation("windows", "2.19", capability=(12, 0)))
    assert finding.advice.commands[0].startswith("tf-gpu-wizard setup --wsl --tensorflow 2.2")


def in_project(pc, version, *pins, tool=""):
    """The first finding, for a scan that was started in a project which pins this TensorFlow."""
    limit = ProjectLimit(f"tensorflow=={version}", "requirements.txt", 1, (version.rpartition(".")[0],), is_used=False)
    snapshot = replace(scan(pc, pc.python), project=Project(pc.home(), (version,), (limit,), pins, tool))
    return snapshot, advise(diagnose(snapshot), situation_of(snapshot))[0]


def test_an_empty_environment_gets_the_projects_version():
    _snapshot, first = in_project(ubuntu_without_libraries(None, version="3.9.19"), "2.18.0")
    assert first.code == "tf-not-installed"
    assert '"tensorflow[and-cuda]==2.18.0"' in first.advice.commands[0]


def test_a_project_that_pins_a_late_release_keeps_it_in_wsl():
    snapshot, first = in_project(too_new_for_windows(), "2.19.0")
    assert first.advice.commands == (r"tf-gpu-wizard setup --project C:\Users\sam",)
    assert "TensorFlow 2.19 in WSL2" in str(first.fixes[0])
    assert first.advice.cautions == ()
    route = fix_for(snapshot, first).route
    assert (route.key, route.job.build.name) == ("wsl", "2.19")


def test_leaving_a_pinned_tensorflow_is_said():
    _snapshot, first = in_project(ubuntu_without_libraries("2.19.0", RTX_5070), "2.19.0")
    assert first.code == "gpu-too-new"
    assert "tensorflow==2.19.0 (requirements.txt)" in str(first.advice.cautions[0])


@pytest.mark.parametrize(("pin", "cautions"), [("==2.2.6", 1), (">=1.20", 0)])
def test_leaving_a_pinned_numpy_is_said(pin, cautions):
    _snapshot, first = in_project(numpy_2_on_windows(), "2.10.1", ProjectPin("numpy", pin, "setup.py"))
    assert len(first.advice.cautions) == cautions


def test_a_lock_file_counts_only_for_someone_who_uses_its_tool():
    pc = numpy_2_on_windows()
    assert "-m pip install" in in_project(pc, "2.10.1", tool="uv-project")[1].advice.commands[0]
    pc.pip_uninstall(pc.python, "pip")
    assert in_project(pc, "2.10.1", tool="uv-project")[1].advice.commands[0].startswith("uv add ")


@pytest.mark.parametrize(
    ("requirement", "specifier", "expected"),
    [
        ("numpy<2", ">1.26", True),
        ("numpy<2", "~=2.1", False),
        ("keras==2.10.*", "==2.10.0", True),
        ("keras==2.10.*", ">=3", False),
        ("tensorflow[and-cuda]==2.15.1", "<2.16,!=2.15.0", True),
        ("numpy<2", "garbled", True),
    ],
)
def test_two_limits_can_both_hold(requirement, specifier, expected):
    assert can_both_hold(requirement, specifier) is expected


def test_a_log_without_a_version_gets_the_way_that_works_anyhow():
    for finding in (libraries.CUDNN_ABSENT(), python.PACKAGE_CLASH["protobuf"](name="protobuf")):
        assert advise([finding], Situation())[0].advice.commands == ("tf-gpu-wizard setup --repair python",)


@pytest.mark.parametrize(
    ("finding", "command"),
    [
        (
            libraries.CUDNN_VERSION_IN_LOG(needed="9.3", found="9.1"),
            'python -m pip install "nvidia-cudnn-cu12==9.10.2.21"',
        ),
        (libraries.CUDA_NOT_FOUND(needed="9.0"), "tf-gpu-wizard"),  # which of 1.5 to 1.12 it is, only a scan can tell
        (python.NOT_IN_THIS_PYTHON(), 'python -m pip install "tensorflow[and-cuda]" "numpy>=2,<2.6"'),
    ],
)
def test_a_log_without_tensorflows_version_gets_no_guessed_one(finding, command):
    assert advise([finding], Situation("linux"))[0].advice.commands == (command,)


def test_a_log_names_its_python_and_tool_but_none_of_its_paths_is_typed():
    explanation = explain(
        "/home/x/.cache/pypoetry/$(id)/lib/python3.10/site-packages/a.py\nError: _ARRAY_API not found"
    )
    situation = situation_in_log(explanation)
    assert (situation.python, situation.tool) == ((3, 10), "poetry")
    assert advise(explanation.findings, situation)[0].advice.commands == ('poetry add "numpy<2"',)


@pytest.mark.parametrize(
    ("situation", "command"),
    [
        (Situation("linux"), "export TF_USE_LEGACY_KERAS=1"),
        (Situation("windows", shell="bash"), 'set "TF_USE_LEGACY_KERAS=1"'),
        (Situation(shell="powershell"), "$env:TF_USE_LEGACY_KERAS = '1'"),
    ],
)
def test_tf_keras_matches_tensorflow_and_the_variable_the_shell(situation, command):
    (finding,) = advise([python.KERAS_3()], replace(situation, tensorflow="2.18.1"))
    assert finding.advice.commands == ('python -m pip install "tf-keras==2.18.*"', command)


def test_advising_twice_changes_nothing():
    once = advised(working_windows(cuda="12.4"))
    assert advise(once, Situation())[0].fixes == once[0].fixes


@pytest.mark.parametrize(
    ("pc", "job"),
    [
        (numpy_2_on_windows, "repair"),
        (wheels_of_2_16_unfound, "repair"),
        (toolkit_off_path, "path"),
        (too_new_for_windows, "private"),
        (lambda: Windows().fit_card(RTX_3060).install_driver(), "private"),
    ],
)
def test_the_button_does_what_the_wizards_command_does(pc, job):
    pc = pc()
    snapshot = scan(pc, getattr(pc, "python", None))
    offer = fix_for(snapshot, diagnose(snapshot)[0])
    assert offer.route.job.kind == job
    assert offer.command == advised(pc)[0].advice.wizard_command
    assert build_parser().parse_args(offer.command.split()[1:]).command == "setup"


def test_the_button_for_the_driver_opens_its_step_and_a_missing_card_has_none():
    snapshot = scan(Windows().fit_card(RTX_3060))
    assert fix_for(snapshot, diagnose(snapshot)[0]).route.steps[0].key == "driver"
    assert fix_for(scan(Windows()), hardware.NO_CARD()) is None


def test_a_report_hands_its_reader_no_command(cli, tmp_path):
    pc = working_ubuntu("2.21.0", unsearched=("cusolver",))
    saved = cli("check", "--json", "--python", pc.python, pc=pc)[1]
    assert json.loads(saved)["findings"][0]["commands"][0].startswith("ln -s")
    (tmp_path / "report").write_text(saved)
    said = cli("check", "--from", tmp_path / "report")[1]
    assert "[cuda-off-path]" in said
    assert "ln -s" not in said
    assert "tf-gpu-wizard" not in said


def test_the_button_for_a_project_installs_its_other_packages_too(tmp_path):
    (tmp_path / "requirements.txt").write_text("tensorflow==2.15.1\ntqdm\n")
    snapshot = replace(scan(working_ubuntu()), project=Project(str(tmp_path), ("2.15.1",)))
    explanation = explain("AttributeError: module 'tensorflow' has no attribute 'estimator'")
    job = fix_for(snapshot, explanation.findings[0], project_route).route.job
    assert job.requirements == ("tensorflow==2.15.1", "tqdm")


@pytest.mark.parametrize(("more_code", "release"), [("", (2, 15)), ("tensorflow.ConfigProto()", (1, 15))])
def test_the_button_takes_an_older_release_where_other_lines_of_the_program_need_one(tmp_path, more_code, release):
    (tmp_path / "old.py").write_text(f"import tensorflow\n{more_code}")
    snapshot = scan(working_ubuntu())
    log = "AttributeError: module 'tensorflow' has no attribute 'estimator'"
    finding = advise(explain(log).findings, replace(situation_of(snapshot), program=str(tmp_path / "old.py")))[0]
    assert fix_for(snapshot, finding, project_route).route.target.build.release == release


@pytest.mark.parametrize(
    ("pin", "command"),
    [
        ("tensorflow==1.15.5", "setup --cpu --tensorflow 1.15.5 --project"),
        ("tensorflow==0.12", "setup --tensorflow 2."),
    ],
)
def test_needs_gives_the_command_for_what_it_advises(cli, tmp_path, pin, command):
    (tmp_path / "requirements.txt").write_text(pin)
    printed = cli("needs", tmp_path, "--os", "linux", "--gpu", "RTX 3060", "--json")[1]
    (typed,) = json.loads(printed)["findings"][0]["commands"]
    assert command in typed
    assert build_parser().parse_args(shlex.split(typed)[1:]).project == str(tmp_path)


@pytest.mark.parametrize(
    ("release", "keras", "needed"),
    [
        ((1, 15), "2.8.0", ["keras==2.3.1"]),
        ((2, 3), "2.3.1", ["keras==2.4.3"]),
        ((2, 0), "2.2.4", ["keras==2.3.1"]),
        ((1, 15), "2.2.4", []),
        ((2, 2), "2.3.1", []),
    ],
)
def test_a_release_that_brings_no_keras_gets_the_one_of_its_day(release, keras, needed):
    assert [each.requirement for each in package_findings(release, {"keras": keras}, {})] == needed


@pytest.mark.parametrize(("version", "wheel"), [((3, 8), "nvcc-cu11"), ((3, 11), "nvcc-cu12"), ((), "nvcc-cu12")])
def test_a_python_too_old_for_cuda_12_gets_the_compiler_of_cuda_11(version, wheel):
    (finding,) = advise([libraries.LIBDEVICE_MISSING()], Situation("linux", python=version))
    assert wheel in finding.advice.commands[0]


def advised_log(log, pc):
    snapshot = scan(pc, pc.python)
    finding = advise(explain(log).findings, situation_of(snapshot))[0]
    return finding, fix_for(snapshot, finding)


def test_a_version_that_only_the_log_asks_for_is_added_and_not_left_to_a_repair():
    """This PC does need a repair, which would leave h5py as it is."""
    log = "model_config.decode('utf-8')\nAttributeError: 'str' object has no attribute 'decode'"
    finding, button = advised_log(log, numpy_2_on_windows())
    assert finding.advice.wizard_command.startswith("tf-gpu-wizard add --python ")
    assert {"h5py<3", "numpy<2"} <= set(button.route.job.requirements)


@pytest.mark.parametrize(
    "log",
    [
        "ModuleNotFoundError: No module named 'tf_keras'",  # it needs a variable too
        "ModuleNotFoundError: No module named 'keras_contrib'",  # it comes from an address
    ],
)
def test_no_addition_is_offered_where_it_would_not_do_the_whole_fix(log):
    finding, _button = advised_log(log, working_windows())
    assert finding.advice.commands
    assert " add " not in finding.advice.wizard_command


def test_a_program_that_was_run_outside_any_project_stands_for_one():
    pc = working_windows()
    situation = replace(situation_of(scan(pc, pc.python)), program=r"C:\lessons\old.py")
    finding = advise(explain("ModuleNotFoundError: No module named 'tensorflow.contrib'").findings, situation)[0]
    assert finding.advice.wizard_command.endswith(r"--tensorflow 1.15 --project C:\lessons\old.py --or-older")
    assert finding.advice.task.project == r"C:\lessons\old.py"


def test_a_package_that_was_built_for_numpy_1_takes_numpy_and_keras_back():
    pc = working_ubuntu("2.21.0")
    pc.pip_install(pc.python, numpy="2.2.6", pandas="2.0.3", scipy="1.13.0")
    finding = advised(pc)[0]
    assert (finding.code, finding.severity) == ("numpy-incompatible", "warning")
    assert str(finding.title).endswith(": pandas 2.0.3")
    assert '"numpy<2" "keras<3.16"' in finding.advice.commands[0]
    assert {"numpy<2", "keras<3.16"} <= set(repair_job(scan(pc, pc.python)).requirements)
    pc.pip_install(pc.python, numpy="1.26.4")
    assert not [each for each in advised(pc) if each.code == "numpy-incompatible"]


@pytest.mark.parametrize(("release", "requirement"), [((2, 21), "keras<3.16"), ((2, 22), "numpy>=2,<2.6")])
def test_keras_3_16_beside_numpy_1_gives_way_unless_numpy_must(release, requirement):
    found = package_findings(release, {"keras": "3.16.0", "numpy": "1.26.4"}, {})
    assert [each.requirement for each in found] == [requirement]


@pytest.mark.parametrize(("numpy", "severity"), [("1.26.4", "error"), ("2.2.6", "warning")])
def test_a_tensorflow_that_needs_numpy_2_takes_the_other_packages_forward(numpy, severity):
    pc = working_ubuntu("2.22.0")
    pc.pip_install(pc.python, numpy=numpy, pandas="2.0.3", scipy="1.13.0")
    finding = advised(pc)[0]
    assert (finding.code, finding.severity) == ("numpy-incompatible", severity)
    assert finding.advice.commands[0].endswith('"tensorflow==2.22.0" "numpy>=2,<2.6" "pandas>=2.2.2" scipy')
    assert "pandas>=2.2.2" in repair_job(scan(pc, pc.python)).requirements
    pc.pip_install(pc.python, numpy="2.2.6", pandas="2.2.2")
    assert not [each for each in advised(pc) if each.code == "numpy-incompatible"]


@pytest.mark.parametrize(("tensorflow", "goes_back"), [("", True), ("2.21.0", True), ("2.22.1", False)])
def test_numpy_1_is_never_put_beside_a_tensorflow_that_crashes_with_it(tensorflow, goes_back):
    finding = python.PACKAGE_TOO_NEW_IN_LOG["numpy"](name="NumPy", requirement="numpy<2")
    (finding,) = advise([finding], Situation(os="linux", tensorflow=tensorflow))
    advice = finding.advice
    assert any('"numpy<2"' in each for each in advice.commands) == goes_back
    assert any("with NumPy 1" in str(each) for each in advice.cautions) == (tensorflow != "2.21.0")
    assert goes_back or (advice.task.release, advice.task.project) == ("2.17", ".")
