"""Check knows where the user is: their project, their files, their kernels and editors."""

import json
import zipfile
from dataclasses import replace
from fnmatch import fnmatch

import pytest

from tests.fakes.machines import RTX_3060, Ubuntu, working_ubuntu, working_windows
from tests.fakes.nvidia_files import cudnn_files
from tests.helpers import codes, findings_of, words
from wizard.diagnose.layers import headline
from wizard.diagnose.rules import diagnose
from wizard.diagnose.situation import situation_of
from wizard.errors import InputError
from wizard.host import local_host
from wizard.host.base import Binary
from wizard.plan.advice import advise
from wizard.plan.repair import repair_job
from wizard.scan import scan
from wizard.scan.disk import Disk
from wizard.scan.project_needs import probe_project
from wizard.snapshot import Snapshot

PROJECT = "/home/sam/work/paper"
KERNELS = "/home/sam/.local/share/jupyter/kernels"


@pytest.fixture
def pc():
    pc = working_ubuntu()
    pc.write(f"{PROJECT}/requirements.txt", "tensorflow\n")
    pc.write(f"{PROJECT}/src/train.py")
    pc.here = PROJECT
    return pc


def empty_environment(pc, prefix):
    return pc.make_venv(prefix, "/usr/bin/python3", "3.12.3")


def kernel(pc, name, python, **more):
    spec = {"argv": [python, "-m", "ipykernel_launcher"], "display_name": name, "language": "python", **more}
    pc.write(f"{KERNELS}/{name}/kernel.json", json.dumps(spec))


def warnings(pc):
    return [each for each in findings_of(pc) if each.severity == "warning"]


@pytest.mark.parametrize("start", [PROJECT, f"{PROJECT}/src"])
@pytest.mark.parametrize("name", [".venv", ".pixi/envs/default", "my-env"])
def test_the_projects_own_environment_is_judged_even_when_it_is_empty(pc, start, name):
    python = empty_environment(pc, f"{PROJECT}/{name}")
    pc.here = start
    assert scan(pc).selected == python
    assert codes(findings_of(pc)) == ["tf-not-installed"]


def test_an_activated_environment_outranks_the_projects(pc):
    empty_environment(pc, f"{PROJECT}/.venv")
    pc.variables["VIRTUAL_ENV"] = "/home/sam/tf"
    assert scan(pc).selected == pc.python


def test_an_environment_that_conda_keeps_elsewhere(pc):
    python = empty_environment(pc, "/home/sam/miniconda3/envs/gans")
    assert scan(pc).selected == pc.python
    pc.write(f"{PROJECT}/environment.yml", "name: gans\n")
    assert scan(pc).selected == python


def test_everything_fits_only_beside_a_name(pc):
    snapshot = scan(pc)
    assert "fits together in tf." in str(headline(diagnose(snapshot), snapshot.environment))
    assert "in paper/.venv." in str(headline([], replace(snapshot.environment, prefix=f"{PROJECT}/.venv")))


@pytest.mark.parametrize(
    ("files", "severity", "evidence"),
    [
        ({"requirements.txt": "tensorflow==2.4.1\n"}, "warning", "requirements.txt, line 1"),
        ({"requirements.txt": "tensorflow-gpu==1.15\n"}, "error", "requirements.txt, line 1"),
        ({"train.py": "import tensorflow as tf\ntf.contrib.slim\n"}, "error", "train.py, line 2"),
        ({"requirements.txt": "tensorflow>=2.4\n"}, None, ""),
        ({"requirements.txt": "flask==3.0\n"}, None, ""),
    ],
)
def test_the_environment_is_judged_against_the_projects_needs(pc, tmp_path, files, severity, evidence):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    snapshot = replace(scan(pc), project=probe_project(Disk(local_host()), str(tmp_path)))
    assert Snapshot.from_json(json.loads(json.dumps(snapshot.to_json()))) == snapshot
    found = [each for each in diagnose(snapshot) if each.code == "project-mismatch"]
    assert [each.severity for each in found] == ([severity] if severity else [])
    assert all(evidence in words(each) for each in found)


@pytest.mark.parametrize("name", ["tensorflow.py", "keras.py", "random.py", "tensorflow/__init__.py"])
def test_a_file_that_shadows_a_package(pc, name):
    pc.write(f"{PROJECT}/{name}")
    (finding,) = (each for each in findings_of(pc) if each.severity == "error")
    assert (finding.code, f"Rename {PROJECT}/{name.split('/')[0]}" in words(finding)) == ("module-shadowed", True)


@pytest.mark.parametrize("names", [["tensorflow/notes.md"], ["__init__.py", "random.py"], ["my_tensorflow.py"]])
def test_what_only_looks_like_a_shadow(pc, names):
    for name in names:
        pc.write(f"{PROJECT}/{name}")
    assert codes(findings_of(pc)) == []


@pytest.mark.parametrize("name", ["python3", "tf-gpu", "course"])
def test_a_kernel_that_starts_another_python(pc, name):
    kernel(pc, name, "/usr/bin/python3")
    pc.write(f"{PROJECT}/a.ipynb", json.dumps({"metadata": {"kernelspec": {"display_name": "x", "name": "course"}}}))
    (finding,) = warnings(pc)
    assert (finding.code, name in str(finding.title)) == ("other-python", True)
    assert "/usr/bin/python3 has no TensorFlow" in words(finding)


def test_kernels_for_other_work_and_broken_ones_are_left_alone(pc):
    kernel(pc, "pandas-course", "/usr/bin/python3", env={"CUDA_VISIBLE_DEVICES": ""})
    kernel(pc, "tf", pc.python)
    kernel(pc, "python3", "python")
    pc.write(f"{KERNELS}/tf-broken/kernel.json", '{"argv": [')
    assert warnings(pc) == []


def test_a_kernel_that_hides_the_card(pc):
    kernel(pc, "mine", pc.python, env={"CUDA_VISIBLE_DEVICES": "-1"})
    assert [(each.code, "mine" in str(each.title)) for each in warnings(pc)] == [("gpu-hidden", True)]


@pytest.mark.parametrize(
    ("file", "text", "code"),
    [
        (
            ".vscode/settings.json",
            '{\n// a\n"python.defaultInterpreterPath": "/usr/bin/python3",\n}',
            "other-python",
        ),
        (".vscode/settings.json", '{"python.pythonPath": "${workspaceFolder}/gone/bin/python"}', "other-python"),
        (".vscode/settings.json", '{"python.defaultInterpreterPath": "~/tf"}', None),
        (".vscode/settings.json", '{"python.defaultInterpreterPath": "python"}', None),
        (".vscode/settings.json", '{\n// "python.defaultInterpreterPath": "/usr/bin/python3"\n}', None),
        (".vscode/launch.json", '{"configurations": [{"env": {"CUDA_VISIBLE_DEVICES": ""}}]}', "gpu-hidden"),
        (".vscode/launch.json", '{"configurations": [{"env": {"CUDA_VISIBLE_DEVICES": "0"}}]}', None),
        (".idea/workspace.xml", '<env name="CUDA_VISIBLE_DEVICES" value="-1" />', "gpu-hidden"),
        (".env", "CUDA_VISIBLE_DEVICES=-1\r\n", "gpu-hidden"),
        (".env", "# CUDA_VISIBLE_DEVICES=-1\n", None),
    ],
)
def test_an_editors_settings(pc, file, text, code):
    pc.write(f"{PROJECT}/{file}", text)
    assert [(each.code, file in words(each)) for each in warnings(pc)] == ([(code, True)] if code else [])


def test_a_cudnn_that_another_framework_overwrote(pc):
    pc.pip_install(pc.python, nvidia_cudnn_cu13="9.19.0.56")
    (finding,) = (each for each in findings_of(pc) if each.severity == "error")
    assert (finding.code, finding.requirement) == ("cudnn-version", "nvidia-cudnn-cu12==9.29.0.40")
    assert "built for CUDA 13" in str(finding.title)
    pc.pip_install(pc.python, nvidia_cudnn_cu12="9.29.0.40")
    assert codes(findings_of(pc)) == []


@pytest.mark.parametrize(
    ("suffix", "other_toolkit", "severity"),
    [("-cuda-12", False, None), ("-cuda-13", False, "error"), ("-cuda-13", True, "warning")],
)
def test_a_cudnn_from_apt_for_another_cuda(suffix, other_toolkit, severity):
    pc = Ubuntu().fit_card(RTX_3060).install_driver("580.95.05")
    pc.nvml["cuda"] = pc.cuda["cuda"] = 13000
    python = pc.make_venv("/home/sam/tf", pc.install_python("3.12.3"), "3.12.3")
    pc.install_tensorflow(python, "2.20.0", numpy="2.2.6")
    pc.install_cuda("12.5")
    pc.install_cudnn_package("9.14.0", suffix)
    for name in cudnn_files("linux", "9.14.0")[1:]:
        pc.write(f"{pc.SYSTEM_LIBRARIES}/{name}", Binary(64))
    if other_toolkit:
        pc.write("/usr/local/cuda-13.0/lib64/libcudart.so.13", Binary(64))
        pc.write("/usr/local/cuda-13.0/version.txt", "CUDA Version 13.0.96")
    found = [each for each in findings_of(pc) if each.code == "cudnn-version"]
    assert [each.severity for each in found] == ([severity] if severity else [])
    assert all("libcudnn9-cuda-13" in words(each) and "and-cuda]==2.20" in words(each) for each in found)
    if severity:
        assert any(pin.startswith("tensorflow[and-cuda]") for pin in repair_job(scan(pc)).requirements)


def test_a_conda_environment_is_chosen_by_its_name():
    pc = working_windows()
    python = pc.make_conda_environment("course", "3.10.13")
    assert scan(pc, "Course").selected == python
    with pytest.raises(InputError, match="no Python"):
        scan(pc, "other")


@pytest.mark.parametrize(
    ("saved_by", "installed", "severity"), [("2.13.1", "2.21.0", "warning"), ("3.4.1", "2.15.1", "error")]
)
def test_a_model_of_an_earlier_keras_may_load_but_not_one_of_a_later(tmp_path, saved_by, installed, severity):
    with zipfile.ZipFile(tmp_path / "model.keras", "w") as archive:
        archive.writestr("metadata.json", json.dumps({"keras_version": saved_by}))
    pc = working_ubuntu(installed)
    snapshot = replace(scan(pc, pc.python), project=probe_project(Disk(local_host()), str(tmp_path)))
    assert [each.severity for each in diagnose(snapshot) if each.code == "project-mismatch"] == [severity]


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"a.py": "import cv2, tqdm, flask, yaml, mine"}, ("package-missing", "add --python * flask pyyaml")),
        ({"a.py": "import flask", "requirements.txt": "flask==2.0"}, ("package-missing", "setup --project *")),
        ({"a.py": "import flask\nprint 'hello'"}, ("project-mismatch", "setup --project *")),
        ({"a.py": "import cv2\ntry:\n  import flask\nexcept ImportError:\n  pass"}, None),
        ({"a.py": "import tqdm", "tests/test_a.py": "import pytest", "old/b.py": "print 'hello'"}, None),
    ],
)
def test_the_environment_is_judged_against_the_projects_code(pc, tmp_path, files, found):
    project, site = tmp_path / "project", tmp_path / "site"
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    site.mkdir()
    (site / "cv2.cpython-312-x86_64-linux-gnu.so").touch()  # as conda installs it, with no record
    snapshot = scan(pc)
    environment = replace(snapshot.environment, site_packages=(str(site),), all_packages={"tqdm": "4.0"})
    snapshot = replace(snapshot, project=probe_project(Disk(local_host()), str(project), environment))
    assert Snapshot.from_json(json.loads(json.dumps(snapshot.to_json()))) == snapshot
    advised = [each for each in advise(diagnose(snapshot), situation_of(snapshot)) if each.severity == "warning"]
    assert codes(advised, "warning") == ([found[0]] if found else [])
    assert all(fnmatch(each.advice.commands[0], f"tf-gpu-wizard {found[1]}") for each in advised)
