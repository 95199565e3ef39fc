"""Files that list packages."""

import json

import pytest

from tests.project.conftest import lines, newest, notebook
from wizard.json_decoding import from_json
from wizard.plan.needs_findings import project_findings
from wizard.project import Needs, read_project

CONDA_FILE = "https://channel.example/conda-forge/linux-64/tensorflow-2.4.1-py38_0.tar.bz2"
PINNED = [
    ("requirements.txt", "# pins\nnumpy\nTensorFlow_GPU == 2.4.1  # ours\n", 3),
    ("Requirements.TXT", "numpy\r\ntensorflow==2.4.1\r\n".encode("utf-16"), 2),
    ("requirements.txt", "# 必要なパッケージの一覧です\ntensorflow==2.4.1\n".encode("cp932"), 2),
    ("requirements.txt", "\ufefftensorflow==2.4.1 \\\n  --hash=sha256:ab \\\n  --hash=sha256:cd\n", 1),
    ("requirements.txt", "pip install numpy tensorflow==2.4.1\n", 1),
    ("requirements.txt", "tensorflow @ file:///C:/ci/tensorflow-2.4.1-cp38-cp38-win_amd64.whl\n", 1),
    ("requirements.txt", "https://files.example/tensorflow_gpu-2.4.1-cp38-cp38-win_amd64.whl\n", 1),
    ("requirements.txt", "# platform: win-64\n_tflow_select=2.1.0=gpu\ntensorflow=2.4.1=gpu_py39h8236f22_0\n", 3),
    ("requirements/base.txt", "tensorflow-macos==2.4.1\n", 1),
    ("my packages.txt", "Package    Version\n---------- -------\ntensorflow 2.4.1\n", 3),
    ("list.txt", "# Name  Version  Build  Channel\ntensorflow  2.4.1  pypi_0  pypi\n", 2),
    ("spec-file.txt", f"@EXPLICIT\n{CONDA_FILE}\n", 2),
    ("pyproject.toml", '[project]\ndependencies = [\n "numpy",\n "tensorflow[and-cuda]==2.4.1",\n]\n', 4),
    ("pyproject.toml", '[project.optional-dependencies]\ntf = ["tensorflow==2.4.1"]\n', 2),
    ("pyproject.toml", '[dependency-groups]\ntf = [{include-group = "a"}, "tensorflow==2.4.1"]\n', 2),
    ("pyproject.toml", '[tool.poetry.dependencies]\npython = "^3.7"\ntensorflow = {version = "2.4.1"}\n', 3),
    ("pyproject.toml", '```toml\n[project]\ndependencies\xa0= ["tensorflow==2.4.1"]\n```\n', 3),
    ("Pipfile", '[packages]\nnumpy = "*"\ntensorflow = "==2.4.1"\n', 3),
    ("pixi.toml", '[dependencies]\ntensorflow = "2.4.1.*"\n', 2),
    ("tf gpu.YAML", "name: a\ndependencies:\n- conda-forge::tensorflow-gpu=2.4.1=h30adc30_0\n", 3),
    ("environment.yml", "dependencies:\n  - pip\n  - pip:\n    - tensorflow==2.4.1\n", 4),
    ("setup.py", "BASE = ['numpy']\nBASE += ['tensorflow==2.4.1']\nsetup(install_requires=BASE)\n", 2),
    ("setup.py", "setup(extras_require={'gpu': ['tensorflow-gpu==2.4.1']})\n", 1),
    ("setup.cfg", "[options]\ninstall_requires =\n    numpy\n    tensorflow==2.4.1\n", 4),
    ("poetry.lock", '[[package]]\nname = "tensorflow"\nversion = "2.4.1"\nfiles = [\n {file = "a"},\n]\n', 2),
    ("uv.lock", '[[package]]\nname = "tensorflow"\nversion = "2.4.1"\nsource = {registry = "https://i.example"}\n', 2),
    ("pdm.lock", '[[package]]\nname = "tensorflow"\nversion = "2.4.1"\n', 2),
    ("pylock.toml", '[[packages]]\nname = "tensorflow"\nversion = "2.4.1"\n', 2),
    ("Pipfile.lock", json.dumps({"_meta": {}, "default": {"tensorflow": {"version": "==2.4.1"}}}, indent=1), 4),
    ("conda-lock.yml", f"package:\n- name: tensorflow\n  platform: linux-64\n  url: {CONDA_FILE}\n", 4),
    ("pixi.lock", f"version: 6\npackages:\n- conda: {CONDA_FILE}\n", 3),
    ("Dockerfile", "FROM tensorflow/tensorflow:2.4.1-gpu\n", 1),
    ("README.md", "Run `pip install tensorflow==2.4.1` first.\n", 1),
    ("a.ipynb", notebook("x = 1", "# first\n%pip install -qU 'tensorflow==2.4.1' > /dev/null"), 2),
    ("a.ipynb", notebook("!{sys.executable} -m pip install numpy \\\n  tensorflow==2.4.1"), 1),
    ("a.ipynb", notebook("%%bash\nconda install -y -c conda-forge tensorflow=2.4.1"), 2),
]


@pytest.mark.parametrize(("name", "content", "line"), PINNED)
def test_a_pin_is_found_with_its_line(folder, name, content, line):
    root = folder({name: content})
    for needs in (read_project(root), read_project(root / name)):
        assert [each.tensorflow for each in needs.options_on("linux")] == ["2.4.1"]
        assert needs.evidence[0].place.line == line
        assert needs.unread == ()


@pytest.mark.parametrize(
    ("line", "version"),
    [
        ("tensorflow==2.1", "2.1.0"),
        ("tensorflow~=2.4.0", "2.4.4"),
        ("tensorflow<2.0.0a0", "1.15.5"),
        ("tensorflow==2.13.0rc1", "2.13.0"),
        ("tf-nightly-gpu==2.5.0.dev20201028", "2.5.3"),
        ("tensorflow\nKeras==2.2.4", "1.15.5"),
        ("tensorflow\ntensorflow-addons==0.18.0", "2.10.1"),
        ("tensorflow\ntensorflow_addons", "2.15.1"),
        ("tensorflow-probability==0.12.2", "2.4.4"),
        ("tensorflow-text==2.9.0", "2.9.3"),
        ("tensorflow\nnumpy==1.21.6", "2.11.1"),
    ],
)
def test_what_a_line_allows(read, line, version):
    assert newest(read({"requirements.txt": line})) == version


@pytest.mark.parametrize(("constraint", "version"), [("~2.9", "2.9.3"), ("^1.13", "1.15.5"), ("~2.3 || ~2.5", "2.5.3")])
def test_poetrys_constraints(read, constraint, version):
    assert newest(read({"pyproject.toml": f'[tool.poetry.dependencies]\ntensorflow = "{constraint}"'})) == version


def test_markers_give_each_system_its_own_version(read):
    text = "tensorflow==2.10.0; os_name=='nt'\ntensorflow==2.15.0; sys_platform=='linux'\n"
    needs = read({"requirements.txt": text + "tensorflow-macos==2.9.0; sys_platform=='darwin'"})
    assert (newest(needs, "windows"), newest(needs, "wsl")) == ("2.10.0", "2.15.0")
    assert not any(each.overruled for each in needs.evidence)


@pytest.mark.parametrize(
    "files", [{".python-version": "3.7.9\n"}, {"runtime.txt": "python-3.7.9"}, {"e.yml": "dependencies:\n- python=3.7"}]
)
def test_a_pinned_python_limits_tensorflow(read, files):
    option = read({"a.py": "import tensorflow", **files}).options_on("linux")[0]
    assert (option.release, option.pythons) == ((2, 11), ("3.7",))


def test_includes_are_followed_round_a_loop(read):
    needs = read(
        {
            "requirements.txt": "-r sub\\a.txt\n-c limits.txt\n-r gone.txt\n",
            "sub/a.txt": "-r ../requirements.txt\nscipy\n",
            "limits.txt": "scipy==1.5.4\n",
        }
    )
    assert (lines(needs.packages), lines(needs.constraints)) == (["scipy"], ["scipy==1.5.4"])
    assert [(each.problem, each.place.line) for each in needs.unread] == [("missing", 3)]


def test_a_freeze_is_sorted_into_its_parts(read):
    freeze = "tensorflow-intel==2.12.0\nnvidia-cudnn-cu11==8.6.0.163\npywin32==306\nappnope==0.1.3\n"
    needs = read({"requirements.txt": freeze + "certifi @ file:///croot/certifi_167/work/certifi\n"})
    assert lines(needs.packages) == ['pywin32==306 ; sys_platform == "win32"', "certifi"]
    assert lines(needs.tensorflow_packages) == ["tensorflow-intel==2.12.0"]
    assert lines(needs.nvidia_packages) == ["nvidia-cudnn-cu11==8.6.0.163"]
    assert lines(needs.left_out) == ["appnope==0.1.3"]
    assert needs.sources == ()


def test_only_well_known_conda_packages_are_taken_from_the_index(read):
    needs = read({"environment.yml": "dependencies:\n- python=3.10\n- opencv=4.6\n- vs2015_runtime=14.27=h5e58377_2\n"})
    assert lines(needs.packages) == ["opencv-python==4.6.*"]
    assert [each.name for each in needs.left_out] == ["vs2015-runtime"]


def test_sources_are_listed_without_passwords_and_survive_json(read):
    text = "--extra-index-url https://me:secret@i.example/simple\n-e git+https://secret@g.example/a.git#egg=a\n-e .\n"
    needs = read({"requirements.txt": text})
    assert [each.kind for each in needs.sources] == ["index", "url", "local"]
    assert lines(needs.packages) == ["a @ git+https://g.example/a.git#egg=a"]
    stored = json.dumps(needs.to_json())
    assert "secret" not in stored
    assert from_json(Needs, json.loads(stored)) == needs


def test_side_lists_give_way_to_the_main_one(read):
    needs = read(
        {
            "requirements.txt": "tensorflow>=2.8,<2.10",
            "requirements-dev.txt": "pytest\ntqdm==4.60.0",
            "examples/old/requirements.txt": "tensorflow==1.4.0",
            "a.py": "import tqdm",
        }
    )
    assert newest(needs) == "2.9.3"
    assert (lines(needs.packages), lines(needs.left_out)) == (["tqdm==4.60.0"], ["pytest"])
    assert not any(each.overruled for each in needs.evidence)


@pytest.mark.parametrize(
    ("said", "code", "is_held"),
    [
        ("Tested with TensorFlow 2.6.0.", "", True),
        ("| tensorflow-gpu | 2.1.0 |", "", True),
        ("**TensorFlow**: v1.14", "", True),
        ("TensorFlow >= 2.4", "", False),
        ("TensorFlow 2.3.0 or later", "", False),
        ("TensorFlow 2.9+", "", False),
        ("Made with TensorFlow 2.4, and now runs on TensorFlow 2.18.", "", False),
        ("Tested with TensorFlow 2.6.0.", "import keras.ops", False),
    ],
)
def test_a_readme_that_names_only_old_releases_keeps_keras_2(read, said, code, is_held):
    needs = read({"README.md": said, "train.py": f"import tensorflow\n{code}"})
    assert newest(needs).startswith("2.15.") == is_held
    assert all(each.severity == "info" for each in project_findings(needs))


@pytest.mark.parametrize(
    ("around", "is_followed"),
    [
        ({"README.md": "", "requirements.txt": "tensorflow==2.4.1"}, True),
        ({"requirements.txt": "tensorflow==2.4.1"}, False),  # perhaps only a folder of downloads
        ({"README.md": "", "requirements.txt": "tensorflow==2.4.1", "src/requirements.txt": "tqdm"}, False),
    ],
)
def test_a_folder_of_code_takes_the_list_of_the_repository_around_it(folder, around, is_followed):
    needs = read_project(folder({"src/train.py": "import tensorflow", **around}) / "src")
    assert (newest(needs) == "2.4.1") == is_followed


def test_a_readmes_install_command_that_the_code_rules_out_is_a_conflict(read):
    needs = read({"README.md": 'pip install "tensorflow<2"', "train.py": "import keras.ops"})
    assert [each.code for each in project_findings(needs)] == ["project-conflict"]


@pytest.mark.parametrize(("code", "version"), [("", "1.15.5"), ("import keras.ops", "2.16.1")])
def test_of_two_lists_that_disagree_the_one_that_fits_the_code_wins(read, code, version):
    pipfile = '[packages]\ntensorflow = "==2.16.1"'
    assert newest(read({"requirements.txt": "tensorflow==1.15.5", "Pipfile": pipfile, "a.py": code})) == version
