"""Someone else's small app with its saved model: which project it is, and the first fix that cures it."""

import json
import zipfile
from dataclasses import replace

import pytest

from tests.fakes.machines import working_ubuntu
from tests.run.test_judging import TRAINED, codes_of, load_of, usage_of
from wizard.diagnose.situation import situation_of
from wizard.explain import explain
from wizard.plan.advice import advise
from wizard.project import read_project
from wizard.run.runner import Outcome
from wizard.run.trouble import find_trouble
from wizard.run.verdict import judge
from wizard.scan import scan
from wizard.scan.disk import Disk
from wizard.scan.project_folder import project_folder
from wizard.snapshot import Project, ProjectLimit, ProjectPin

OF_KERAS_2 = "ValueError: Unrecognized keyword arguments passed to DepthwiseConv2D: {'groups': 1}"
OF_KERAS_3 = "ValueError: Unrecognized keyword arguments: ['batch_shape']"
APP = "/home/sam/ml/app"


def save_model(path, keras, config=""):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("metadata.json", json.dumps({"keras_version": keras}))
        archive.writestr("config.json", config)


def outcome_of(output, exit_code=1, stopped=False):
    usage = usage_of(TRAINED)
    return Outcome(exit_code, stopped, usage, judge(usage, load_of(), exit_code), (), output)


@pytest.mark.parametrize(
    ("files", "start", "project"),
    [
        (["cats/main.py", "dogs/main.py"], "cats", "cats"),
        (["repos/cats/README.md", "repos/cats/train/main.py", "try.py"], "repos/cats/train", "repos/cats"),
        (["src/main.py"], "src", ""),
        (["training/main.py", "common/net.py"], "training", ""),
        (["README.md", "cats/main.py"], "cats", ""),
        (["main.py", "cats/load.py"], "cats", ""),
    ],
)
def test_one_environment_beside_several_downloads_does_not_make_them_one_project(files, start, project):
    pc = working_ubuntu()
    pc.make_venv("/home/sam/ml/venv", "/usr/bin/python3", "3.12.3")
    for file in files:
        pc.write(f"/home/sam/ml/{file}", "from common import net\n")
    assert project_folder(Disk(pc), f"/home/sam/ml/{start}") == f"/home/sam/ml/{project}".rstrip("/")


@pytest.mark.parametrize(
    ("saved", "written", "counts"),
    [
        ("model.keras", '"model.keras"', True),
        ("saved/model.keras", "'./saved/model.keras'", True),
        ("my model.keras", r"r'C:\Users\kim\my model.keras'", True),
        ("other.keras", '"model.keras"', False),
    ],
)
def test_a_lone_script_gets_the_tensorflow_of_the_model_that_it_names(tmp_path, saved, written, counts):
    save_model(tmp_path / saved, "2.13.1")
    (tmp_path / "app.py").write_text(f"import keras\nkeras.models.load_model({written})\n")
    assert (read_project(tmp_path / "app.py").options[0].release == (2, 15)) == counts


def test_a_recurrent_model_of_an_early_keras_3_holds_keras_back(tmp_path):
    save_model(tmp_path / "model.keras", "3.1.1", json.dumps({"class_name": "OrthogonalInitializer"}))
    assert [each.name + each.specifier for each in read_project(tmp_path).constraints] == ["keras<3.16", "keras>=3.1"]
    assert [each.kind for each in read_project(tmp_path).evidence] == ["model"]


@pytest.mark.parametrize(
    ("log", "variable", "imports_keras", "command"),
    [
        (OF_KERAS_2, None, False, "tf-keras"),
        (OF_KERAS_2, None, True, "setup --tensorflow 2.15 --project"),
        (OF_KERAS_2, "1", False, "setup --tensorflow 2.15 --project"),
        (OF_KERAS_3, "1", False, "export TF_USE_LEGACY_KERAS=0"),
    ],
)
def test_the_fix_for_the_wrong_keras_is_one_that_can_work_here(log, variable, imports_keras, command):
    pc = working_ubuntu()
    if variable:
        pc.variables["TF_USE_LEGACY_KERAS"] = variable
    snapshot = replace(scan(pc), project=Project(APP, imports_keras=imports_keras))
    assert command in advise(explain(log).findings, situation_of(snapshot))[0].advice.commands[0]


def test_a_missing_package_that_must_be_an_older_one_gets_the_whole_project():
    older = ProjectPin("mediapipe", "<=0.10.21", "app.py")
    snapshot = replace(scan(working_ubuntu()), project=Project(APP, lacking=("mediapipe",), code_needs=(older,)))
    trouble = find_trouble(outcome_of("ModuleNotFoundError: No module named 'mediapipe'"), snapshot)
    advice = advise(trouble.findings, situation_of(snapshot))[0].advice
    assert advice.commands == (f"tf-gpu-wizard setup --project {APP}",)


@pytest.mark.parametrize(("output", "codes"), [(OF_KERAS_2, ["keras-incompatible"]), ("KeyError: 'file'", [])])
def test_a_web_app_that_was_stopped_has_its_failed_request_explained(output, codes):
    outcome = outcome_of(f'{output}\n"POST /predict HTTP/1.1" 500 -', exit_code=-9, stopped=True)
    assert outcome.needs_explaining
    assert codes_of(find_trouble(outcome, scan(working_ubuntu()))) == codes


def test_a_model_that_the_script_only_saves_does_not_count(tmp_path):
    save_model(tmp_path / "model.keras", "2.13.1")
    (tmp_path / "train.py").write_text("import keras\nmodel.save('model.keras')\n")
    assert read_project(tmp_path / "train.py").options[0].release > (2, 15)


@pytest.mark.parametrize(("tensorflow", "command"), [("2.19.0", '"mediapipe<=0.10.21"'), ("2.22.0", "setup --project")])
def test_an_old_mediapipe_goes_only_where_it_leaves_tensorflow_working(tensorflow, command):
    findings = explain("AttributeError: module 'mediapipe' has no attribute 'solutions'").findings
    assert command in advise(findings, situation_of(scan(working_ubuntu(tensorflow))))[0].advice.commands[0]


@pytest.mark.parametrize(
    ("error", "is_blamed"), [("ValueError: Found array with 0 sample(s)", True), ("NameError: name 'a' is", False)]
)
def test_a_failed_download_of_prices_explains_only_a_lack_of_data(error, is_blamed):
    assert ("yfinance" in str(explain(f"1 Failed download:\n['TWTR']: gone\n{error}").advice)) == is_blamed


@pytest.mark.parametrize(("tensorflow", "only_keras"), [("2.18.0", True), ("2.15.1", False)])
def test_a_later_keras_3_leaves_tensorflow_as_it_is(tensorflow, only_keras):
    findings = explain("TypeError: GlorotUniform.__init__() got an unexpected keyword argument 'input_axes'").findings
    advice = advise(findings, situation_of(scan(working_ubuntu(tensorflow))))[0].advice
    assert advice.commands[0].endswith('pip install "keras==3.15.1"') == only_keras


def test_a_python_that_the_project_cannot_use_is_not_mended_first():
    pc = working_ubuntu("2.17.1")
    limit = ProjectLimit("tensorflow==2.12.0", "requirements.txt", 1, ("2.12",), is_used=False)
    snapshot = replace(scan(pc), project=Project(APP, ("2.12.0",), (limit,)))
    outcome = replace(outcome_of("AttributeError: _ARRAY_API not found"), usage=usage_of())
    assert codes_of(find_trouble(outcome, snapshot))[:2] == ["project-mismatch", "numpy-incompatible"]


def test_flasks_async_views_get_their_package(tmp_path):
    (tmp_path / "app.py").write_text('import flask\n@app.route("/")\nasync def index():\n    pass\n')
    assert "asgiref" in [each.name for each in read_project(tmp_path).packages]
