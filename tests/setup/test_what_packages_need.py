"""What only solving or importing shows of a project's packages, and an environment for packages alone."""

import io
import subprocess
import sys

import pytest
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tests.fakes.machines import working_ubuntu
from tests.setup.projects import TOO_LATE, installed, offer, offer_build_tools, set_up, unlisted
from wizard.errors import SetupError
from wizard.plan.addition import addition_job
from wizard.scan import scan
from wizard.setup import answers
from wizard.setup.imports import FailedImport


def set_up_with(wizard, lab, *words):
    lab.prefix = lab.prefix.with_name("tf-gpu-chatty")
    return wizard("setup", "--no-extras", "--yes", "--tensorflow", "2.15", "--add", *words)


@pytest.mark.usefixtures("project")
def test_packages_get_an_environment_with_the_patch_that_they_demand(lab, wizard):
    offer(lab, "tensorflow", "2.15.1")
    offer(lab, "chatty", "3.0", requires=["tensorflow==2.15.0"])
    before = lab.files()
    status, said = set_up_with(wizard, lab, "Chatty")
    assert (status, installed(lab.prefix)["chatty"], installed(lab.prefix)["tensorflow"]) == (0, "3.0", "2.15.0"), said
    assert set_up_with(wizard, lab, "Chatty")[0] == wizard("setup", "--dir", lab.prefix, "--no-extras", "--yes")[0] == 0
    assert [each.name for each in lab.prefix.parent.glob("tf-gpu*")] == ["tf-gpu-chatty"]
    assert "chatty" in installed(lab.prefix)
    assert wizard("undo", "--yes")[0] == 0
    assert lab.files() == before


def test_a_projects_own_patch_does_not_give_way(lab, wizard, project):
    offer(lab, "tensorflow", "2.15.1")
    offer(lab, "tqdm", "4.5", requires=["tensorflow==2.15.1"])
    status, said = set_up(wizard, project("tqdm==4.5", code="import tqdm"))
    assert (status, installed(lab.prefix)["tensorflow"]) == (0, "2.15.0"), said


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["two words"], "is not the name of a package"),
        (["x @ https://example.com/x.whl"], "is not the name of a package"),
        (["requirements.txt"], "requirements.txt is a file"),
        (["pip", "install", "tqdm"], 'without "pip install"'),
        (["tqdm", "--project", "."], "--add does not go with --project"),
        (["tqdm", "--repair", "python"], "is for a new environment"),
    ],
)
def test_what_cannot_be_added_is_refused_before_any_download(lab, wizard, words, reason):
    status, said = set_up_with(wizard, lab, *words)
    assert (status, reason in said, lab.mirror.requests) == (2, True, []), said


def test_a_package_that_has_ended_chooses_the_release(wizard):
    assert "TensorFlow 2.15" in wizard("setup", "--dry-run", "--add", "tensorflow-addons")[1]


def test_undeclared_packages_are_added_one_after_another(lab, wizard, project):
    offer(lab, "careless", "1.0", code="import tqdm, seaborn")
    offer(lab, "seaborn", "0.13")
    status, said = set_up(wizard, project("careless", code="import careless"))
    assert (status, installed(lab.prefix)["tqdm"], installed(lab.prefix)["seaborn"]) == (0, "4.0", "0.13"), said
    assert "Imported without error: careless" in said


def test_a_missing_pkg_resources_gets_a_setuptools_that_still_has_it():
    failure = FailedImport("careless", "ModuleNotFoundError: No module named 'pkg_resources'")
    assert failure.undeclared_package == "setuptools<81"


def test_an_undeclared_package_needs_consent_of_its_own(lab, wizard, project, monkeypatch):
    offer(lab, "careless", "1.0", code="import tqdm")
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\ny\nn\n"))
    status, said = wizard("setup", "--project", project("careless", code="import careless"), "--no-extras")
    assert (status, "tqdm" in installed(lab.prefix), "careless" in installed(lab.prefix)) == (1, False, True), said
    assert ("Install tqdm 4.0" in said, "Nothing was changed" in said) == (True, False), said


def test_what_only_an_inner_module_needs_is_added_and_a_stray_name_is_no_failure(lab, wizard, project):
    files = {"careless/__init__.py": "", "careless/faces.py": "import tqdm"}
    unlisted(lab, lab.mirror.add_wheel("tensorflow", "careless", "1.0", files))
    code = "from careless import faces, gone\nimport careless.moved.away"
    status, said = set_up(wizard, project("careless", code=code))
    assert (status, installed(lab.prefix)["tqdm"]) == (0, "4.0"), said


@pytest.mark.parametrize(("name", "extra", "is_swapped"), [("gymnasium", "Box2D", True), ("games", "Fast_Math", False)])
def test_an_extra_that_needs_a_compiler_does_not_stop_its_package(lab, wizard, project, name, extra, is_swapped):
    declared = extra.lower().replace("_", "-")
    offer(lab, name, "1.0", requires=[f'compiled; extra == "{declared}"\nProvides-Extra: {declared}'])
    unlisted(lab, lab.mirror.add_source("tensorflow", "compiled", "1.0", {"setup.py": "ext_modules", "fast.c": ""}))
    offer(lab, "box2d", "2.3.10")
    offer(lab, "pygame", "2.5")
    status, said = set_up(wizard, project(f"{name}[{extra}]==1.0", code=f"import {name}"))
    assert (status, installed(lab.prefix)[name], "box2d" in installed(lab.prefix)) == (0, "1.0", is_swapped), said
    assert ("games is installed without [fast-math], which needs compiled." in said) != is_swapped


FAILURE = SetupError("no fit")


@pytest.mark.parametrize(
    ("outcomes", "chosen", "tried"),
    [
        ([set(), set()], 0, 1),
        ([{"a"}, set(), set()], 1, 2),
        ([FAILURE, {"a", "b"}, {"a"}, set()], 2, 3),
        ([{"a"}, {"b"}], 0, 2),
    ],
)
def test_other_pythons_are_tried_only_while_something_falls_short(monkeypatch, outcomes, chosen, tried):
    solved = []

    def solve(_solver, lock, _problem):
        solved.append(lock)
        outcome = outcomes[lock]
        return outcome if outcome is FAILURE else answers.Answer(lock, None, {}, (), (), outcome), set()

    monkeypatch.setattr(answers, "_solve", solve)
    monkeypatch.setattr(answers, "_lacks", lambda *_arguments: 0)
    answer = answers.best_answer(None, dict.fromkeys(range(len(outcomes))), SpecifierSet())
    assert (answer.lock, len(solved)) == (chosen, tried)


def test_an_ancient_version_is_no_better_for_being_the_only_one_that_a_python_is_offered(monkeypatch):
    fallen = answers.Answer("3.11", None, {"old": "1.0"}, (), (), {"old"}, {"old": Version("2.0")})
    outcomes = {"3.11": fallen, "3.12": answers.Answer("3.12", None, {"old": "1.0"}, (), (), set())}
    monkeypatch.setattr(answers, "_solve", lambda _solver, lock, _problem: (outcomes[lock], set()))
    monkeypatch.setattr(answers, "_lacks", lambda *_arguments: 0)
    assert answers.best_answer(None, outcomes, SpecifierSet()) == fallen


def test_adding_a_package_that_has_ended_names_the_way_to_it(lab, wizard):
    offer(lab, "tensorflow-io", "0.37.1")
    wizard("setup", "--yes")
    said = wizard("add", "--yes", "tensorflow_io")[1]
    assert "after 2.17. To get both, run: tf-gpu-wizard setup --add tensorflow-io" in said


def test_only_one_opencv_is_installed_whatever_asks_for_another(lab, wizard, project, monkeypatch):
    for name in ("opencv-python", "opencv-python-headless", "opencv-contrib-python"):
        files = {"cv2/__init__.py": f"NAME = {name!r}"}
        unlisted(lab, lab.mirror.add_wheel("tensorflow", name, "4.9", files))
    offer(lab, "albumentations", "1.3", requires=["opencv-python-headless"])
    offer(lab, "mediapipe", "0.10", requires=["opencv-contrib-python"])
    status, said = set_up(wizard, project("albumentations", code="import cv2"))
    assert (status, wizard("add", "--yes", "--python", lab.prefix, "mediapipe")[0]) == (0, 0), said
    assert [name for name in installed(lab.prefix) if "opencv" in name] == ["opencv_python"]
    set_up(wizard, project("opencv-contrib-python", "opencv-python-headless", code="import cv2"))
    assert ["opencv_contrib_python" in installed(lab.prefix), "opencv_python_headless" in installed(lab.prefix)] == [
        True,
        False,
    ]
    monkeypatch.chdir(lab.folder / "My Paper")
    assert "opencv-python" not in wizard("check")[1]


@pytest.mark.parametrize(("librosa", "numba"), [("0.6.0", "0.49"), ("0.10.1", "0.58")])
def test_an_old_librosa_gets_a_numba_that_it_can_import(lab, wizard, project, librosa, numba):
    offer(lab, "librosa", librosa, requires=["numba"])
    offer(lab, "numba", "0.49")
    offer(lab, "numba", "0.58")
    set_up(wizard, project(f"librosa=={librosa}"))
    assert installed(lab.prefix)["numba"] == numba


def test_a_dependencys_late_wheel_gives_way_before_a_projects_pin_does(lab, wizard, project, monkeypatch):
    offer_build_tools(lab)
    offer(lab, "sounds", "1.0", requires=["resample"])
    offer(lab, "resample", "2.0", TOO_LATE, requires=["tqdm>=5"])
    unlisted(lab, lab.mirror.add_source("tensorflow", "resample", "1.0", {"resample.py": ""}))
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\nn\n"))
    said = wizard("setup", "--project", project("sounds", "tqdm==4.0"), "--no-extras")[1]
    assert ("install scripts: resample 1.0\n" in said, "Install tqdm 4.0" in said) == (True, True), said


def test_an_old_pandas_keeps_its_pin_though_uv_cannot_read_its_needs(lab, wizard, project):
    offer(lab, "pandas", "0.24.2", "2019-03-14", requires=["pytz (>=2011k)"])
    offer(lab, "pandas", "0.25.3", "2019-10-31")
    offer(lab, "pytz", "2023.3")
    offer(lab, "python-dateutil", "2.8")
    status, said = set_up(wizard, project("pandas==0.24.2"))
    assert (status, wizard("add", "--yes", "--python", lab.prefix, "tqdm")[0]) == (0, 0), said
    assert (installed(lab.prefix)["pandas"], installed(lab.prefix)["pytz"]) == ("0.24.2", "2023.3")


@pytest.mark.parametrize("listed", ["opencv-python", "opencv-python-headless"])
def test_a_face_detector_gets_opencv_4_under_any_of_its_names(lab, wizard, project, listed):
    for version in ("4.9", "5.0"):
        unlisted(lab, lab.mirror.add_wheel("tensorflow", listed, version, {"cv2/__init__.py": ""}))
    status, said = set_up(wizard, project(listed, code="import cv2\nfaces = cv2.CascadeClassifier(path)"))
    assert (status, installed(lab.prefix)[listed.replace("-", "_")]) == (0, "4.9"), said


def test_a_missing_inner_module_gets_the_hint_to_add_its_package(lab, wizard, project):
    offer(lab, "careless", "1.0", code="import json.cloud")
    status, said = set_up(wizard, project("careless", code="import careless"))
    assert (status, "To install a package that is missing" in said) == (1, True), said


def test_a_project_with_code_to_compile_gets_cython_and_is_told_the_rest(lab, wizard, project):
    offer(lab, "cython", "3.0")
    folder = project(code="import tensorflow, boxes")
    (folder / "boxes.pyx").write_text("cdef int count")
    said = set_up(wizard, folder)[1]
    assert (installed(lab.prefix)["cython"], "code to compile, such as boxes.pyx" in said) == ("3.0", True), said


def test_jaxlib_is_no_later_than_jax(lab, wizard, project):
    offer(lab, "converter", "1.0", requires=["jax", "jaxlib"])
    offer(lab, "jax", "0.4.16")
    offer(lab, "jaxlib", "0.4.16")
    offer(lab, "jaxlib", "0.4.18")
    status, said = set_up(wizard, project("converter"))
    assert (status, installed(lab.prefix)["jaxlib"]) == (0, "0.4.16"), said


def test_an_import_that_another_has_spoilt_is_tried_alone(lab, wizard, project):
    offer(lab, "careless", "1.0", code="import sys\nsys.spoilt = True")
    offer(lab, "tidy", "1.0", code="import sys\nraise RuntimeError('spoilt' if hasattr(sys, 'spoilt') else 'its own')")
    said = set_up(wizard, project("careless", "tidy", code="import careless, tidy"))[1]
    assert "import tidy fails: RuntimeError: its own" in said


def test_a_frozen_pin_gives_way_before_an_imported_package_falls_far_back(lab, wizard, project):
    fillers = [f"filler{number}" for number in range(25)]
    for name in (*fillers, "pickler"):
        offer(lab, name, "1.0")
    offer(lab, "pickler", "2.0")
    offer(lab, "chances", "0.7", "2019-06-01")
    offer(lab, "chances", "0.8", "2019-10-01", requires=["tensorflow<2.1"])
    offer(lab, "chances", "0.20", "2022-10-01", requires=["pickler>=2"])
    pins = [f"{name}==1.0" for name in (*fillers, "pickler")]
    status, said = set_up(wizard, project(*pins, "chances==0.8", code="import chances"))
    assert (status, installed(lab.prefix)["chances"], installed(lab.prefix)["pickler"]) == (0, "0.20", "2.0"), said
    assert "asks for pickler==1.0, but the wizard takes 2.0" in said


def test_a_list_that_is_named_as_a_lock_lets_a_pin_give_way(lab, wizard, project):
    offer(lab, "vision", "1.0", requires=["pictures!=8.3.*"])
    for version in ("8.3.2", "9.0"):
        offer(lab, "pictures", version)
    folder = project("vision==1.0", "pictures==8.3.2")
    (folder / "requirements.txt").rename(folder / "requirements-lock.txt")
    status, said = set_up(wizard, folder)
    assert (status, installed(lab.prefix)["pictures"]) == (0, "9.0"), said
    assert "vision needs pictures<8.3.dev0 | pictures>=8.4.dev0." in said


@pytest.mark.parametrize("has_init", [True, False])
def test_a_top_folder_can_be_imported_by_the_name_that_the_code_gives_it(lab, wizard, project, has_init):
    folder = project(code="from paper.nets.small import size\nfrom paper import settings\nprint(size, settings.rate)")
    (folder / "nets").mkdir()
    (folder / "nets/small.py").write_text("size = 7")
    (folder / "settings.py").write_text("rate = 3")
    if has_init:
        (folder / "__init__.py").write_text("")
    status, said = set_up(wizard, folder)
    ran = subprocess.run([lab.prefix / "bin/python", folder / "train.py"], capture_output=True, text=True, check=False)
    assert (status, ran.stdout) == (0, "7 3\n"), said + ran.stderr


def test_a_companion_whose_pin_gives_way_gets_the_version_for_this_tensorflow(lab, wizard, project):
    offer(lab, "tensorflow-probability", "0.8.0", "2019-10-01", requires=["tensorflow<2.1"])
    for version in ("0.9.0", "0.23.0", "0.24.0"):
        offer(lab, "tensorflow-probability", version)
    offer_build_tools(lab)
    said = set_up(wizard, project("tensorflow-probability==0.8.0", code="import tensorflow_probability"))[1]
    assert installed(lab.prefix)["tensorflow_probability"] == "0.23.0", said


def test_a_project_with_a_build_script_is_told_the_command(lab, wizard, project):
    offer(lab, "cython", "3.0")
    folder = project(code="import tensorflow")
    (folder / "lib/utils").mkdir(parents=True)
    (folder / "lib/utils/boxes.pyx").write_text("cdef int count")
    (folder / "lib/setup.py").write_text("")
    said = set_up(wizard, folder)[1]
    assert f"run this in {folder}/lib: '{lab.prefix}/bin/python' setup.py build_ext --inplace" in said, said


@pytest.mark.parametrize(
    ("typed", "meant"), [("sklearn", "scikit-learn"), ("cv2", "opencv-python"), ("PIL==1.1.7", "pillow")]
)
def test_a_modules_name_adds_its_package(typed, meant):
    assert addition_job(scan(working_ubuntu()), [typed]).requirements == (meant,)
