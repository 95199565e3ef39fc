"""Failures that only the project's age or files can explain, and fixes that must lead somewhere new."""

from dataclasses import replace

import pytest

from tests.fakes.machines import working_ubuntu
from tests.run.test_judging import NO_CARD, TRAINED, load_of, usage_of
from wizard.diagnose.situation import situation_of
from wizard.installed_files import EnvironmentSpec, Marker
from wizard.plan.advice import advise
from wizard.run.runner import Outcome
from wizard.run.trouble import find_trouble
from wizard.run.verdict import judge
from wizard.scan import scan
from wizard.scan.disk import Disk
from wizard.scan.project_needs import probe_project
from wizard.snapshot import CythonSource, Driver, Project

ALLOWED = ("2.15.1", "2.14.1", "2.10.1", "2.8.4")


def traceback(error, file="/env/lib/python3.11/site-packages/keras/layers/core.py"):
    frames = f'  File "train.py", line 3, in <module>\n    main()\n  File "{file}", line 9, in build\n    check()\n'
    return f"Traceback (most recent call last):\n{frames}{error}\n"


def on_2_15(project, made_for_it=False, **packages):
    pc = working_ubuntu()
    pc.install_tensorflow(scan(pc).selected, "2.15.0")
    pc.pip_install(scan(pc).selected, **packages)
    snapshot = replace(scan(pc), project=project)
    if made_for_it:
        environment = replace(snapshot.environment, marker=Marker(spec=EnvironmentSpec(project=project.folder)))
        snapshot = replace(snapshot, environments=(environment,))
    return snapshot


def answer(snapshot, output, report=TRAINED):
    usage = usage_of(report)
    trouble = find_trouble(Outcome(1, False, usage, judge(usage, load_of(), 1), (), output, False), snapshot)
    return replace(trouble, findings=advise(trouble.findings, situation_of(snapshot)))


@pytest.mark.parametrize(("then", "release"), [("2.8", "2.8"), ("2.9", "2.10")])
def test_an_unknown_refusal_of_old_code_offers_the_release_of_its_time(then, release):
    snapshot = on_2_15(Project("/p", ALLOWED, newest_then=then), made_for_it=True)
    (finding,) = answer(snapshot, traceback("ValueError: Input has undefined rank")).findings
    assert (finding.code, finding.severity) == ("project-mismatch", "warning")
    assert finding.advice.commands == (f"tf-gpu-wizard setup --tensorflow {release} --project /p",)


@pytest.mark.parametrize(
    ("then", "output"),
    [
        ("2.15", traceback("ValueError: Input has undefined rank")),
        ("2.8", traceback("TypeError: draw() missing 1 required positional argument: 'name'", "board.py")),
        ("2.8", traceback("ValueError: Expect x to be a non-empty array or dataset.")),
        ("2.8", traceback("TypeError: in user code:\n    TypeError: Input 'filename' has type float32")),
        ("2.8", traceback("FileNotFoundError: [Errno 2] No such file or directory: 'a.h5'")),
    ],
)
def test_age_is_not_blamed_for_recent_code_its_own_mistakes_or_its_data(then, output):
    assert not answer(on_2_15(Project("/p", ALLOWED, newest_then=then), made_for_it=True), output).findings


@pytest.mark.parametrize("error", ["No images found in directory data.", "Training data contains 0 samples, which"])
def test_an_empty_dataset_gets_no_other_release(error):
    snapshot = on_2_15(Project("/p", ALLOWED, newest_then="2.8"), made_for_it=True)
    trouble = answer(snapshot, traceback(f"ValueError: {error}"))
    assert (trouble.findings, "has no data to work on" in str(trouble.note)) == ([], True)


@pytest.mark.parametrize("made_for_it", [True, False])
def test_a_fix_names_its_release_where_the_project_alone_would_get_another(made_for_it):
    snapshot = on_2_15(Project("/p", ALLOWED), made_for_it)
    output = traceback("ModuleNotFoundError: No module named 'keras.layers.merge'", "model.py")
    finding = answer(snapshot, output).findings[0]
    assert finding.advice.wizard_command == "tf-gpu-wizard setup --tensorflow 2.8 --project /p --or-older"


def test_an_error_that_python_ignored_on_the_way_out_does_not_hide_the_real_one():
    snapshot = on_2_15(Project("/p", ALLOWED, newest_then="2.8"), made_for_it=True)
    on_exit = "Exception ignored in: <function Pool.__del__ at 0x7f>\n"
    on_exit += traceback("AttributeError: 'NoneType' object has no attribute 'dumps'", "/lib/queues.py")
    (finding,) = answer(snapshot, traceback("ValueError: Input has undefined rank") + on_exit).findings
    assert finding.evidence == ("ValueError: Input has undefined rank",)


def test_an_error_inside_another_package_is_not_cleared_of_the_set_up():
    output = traceback("AttributeError: module 'collections' has no attribute 'Iterable'", "/site-packages/x/a.py")
    assert "the program or its packages" in str(answer(on_2_15(Project("/p")), output).note)


def test_with_no_card_a_failed_run_gets_no_advice_on_cuda_or_the_driver():
    snapshot = replace(on_2_15(Project("/p")), cards=(), driver=Driver("missing"))
    output = (
        "Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open shared object\n"
        "failed call to cuInit: UNKNOWN ERROR (303)\n"
    ) + traceback("ModuleNotFoundError: No module named 'keras.layers.merge'", "model.py")
    codes = [each.code for each in answer(snapshot, output, NO_CARD).findings]
    assert codes == ["keras-incompatible", "no-nvidia-gpu"]


@pytest.mark.parametrize(
    "error",
    [
        "ModuleNotFoundError: No module named 'utils.bbox'",
        "ModuleNotFoundError: No module named 'utils.cython_bbox'",
        "ImportError: cannot import name 'bbox' from 'utils' (/p/lib/utils/__init__.py)",
    ],
)
@pytest.mark.parametrize("packages", [{"cython": "3.0"}, {}])
def test_a_module_that_is_still_cython_gets_the_commands_that_compile_it(error, packages):
    project = Project("/my p", cython_sources=(CythonSource("lib/utils/bbox.pyx", "lib/setup.py"),))
    snapshot = on_2_15(project, **packages)
    (finding,) = answer(snapshot, traceback(error, "train.py")).findings
    *adding, going, building = finding.advice.commands
    assert (going, building) == ('pushd "/my p/lib"', f"{snapshot.selected} setup.py build_ext --inplace")
    assert [each.split()[-1] for each in adding] == ([] if packages else ["cython"])
    assert not answer(snapshot, traceback(error.replace("bbox", "nms"), "train.py")).findings


def test_each_cython_file_has_the_nearest_script_above_it(tmp_path):
    for name in ("train.py", "lib/setup.py", "lib/utils/bbox.pyx", "tools/loose.pyx"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("import tensorflow")
    project = probe_project(Disk(working_ubuntu()), str(tmp_path))
    assert project.cython_sources == (CythonSource("lib/utils/bbox.pyx", "lib/setup.py"),)


@pytest.mark.parametrize("module", ["tensorflow_datasets", "cv2"])
def test_one_missing_package_of_several_gets_the_fix_for_all(module):
    lacking = ("opencv-python", "tensorflow-datasets", "tensorflow-hub")
    snapshot = on_2_15(Project("/p", lacking=lacking))
    (finding,) = answer(snapshot, f"ModuleNotFoundError: No module named '{module}'").findings
    assert (finding.severity, finding.advice.commands[0].split()[-3:]) == ("error", list(lacking))


@pytest.mark.parametrize(("made_for_it", "release"), [(True, "--tensorflow 2.8 "), (False, "")])
def test_the_projects_own_environment_is_not_sent_to_set_itself_up_again(made_for_it, release):
    snapshot = on_2_15(Project("/p", ALLOWED, newest_then="2.8"), made_for_it)
    output = traceback("AttributeError: module 'tensorflow.summary' has no attribute 'forgotten_thing'", "train.py")
    finding = answer(snapshot, output).findings[0]
    assert finding.code == "tf-wrong-release"
    assert finding.advice.commands == (f"tf-gpu-wizard setup {release}--project /p",)


@pytest.mark.parametrize(
    ("output", "is_named"),
    [
        (traceback("OSError: Unable to synchronously open file (file signature not found)"), True),
        (traceback("KeyError: 118", "/env/lib/python3.11/site-packages/joblib/numpy_pickle.py"), True),
        (traceback("ModuleNotFoundError: No module named 'yaml'", "train.py"), False),
        ("train.py: error: the following arguments are required: --data", False),
    ],
)
def test_a_file_that_git_lfs_never_downloaded_is_named_where_it_may_be_the_cause(tmp_path, output, is_named):
    (tmp_path / "train.py").write_text("import tensorflow")
    (tmp_path / ".gitattributes").write_text("*.h5 filter=lfs")
    (tmp_path / "model.h5").write_text("version https://git-lfs.github.com/spec/v1\n")
    snapshot = on_2_15(probe_project(Disk(working_ubuntu()), str(tmp_path)))
    trouble = answer(snapshot, output)
    assert ("model.h5 is only a pointer" in str(trouble.note)) == is_named
