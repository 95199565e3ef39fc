"""What a project needs of packages other than TensorFlow."""

import json

import pytest

from tests.project.conftest import lines, newest, notebook
from wizard.catalog.package_names import needs_by_name
from wizard.catalog.table import read_table
from wizard.plan.needs_findings import project_findings
from wizard.project import read_project
from wizard.project.imports import known_packages, main_module_of
from wizard.project.releases import releases_in

TENSORFLOW = "import tensorflow\n"

ON_PATH = "import sys; sys.path.append('../net')\nimport blocks"


@pytest.mark.parametrize(
    ("code", "limits"),
    [
        ("import scipy.misc\nscipy.misc.imread(path)", ["scipy<1.3"]),
        ("from scipy import misc as m\nm.imresize(picture)", ["scipy<1.3"]),
        ("from sklearn.cross_validation import KFold", ["scikit-learn<0.20"]),
        ("import numpy as np\nx.astype(np.float)", ["numpy<1.24"]),
        ("import gym\nstate, reward, done, _ = self.env.step(action)", ["gym<0.26", "numpy<2"]),
        ("import gym\nclass Game(gym.Env):\n  def _step(self): pass", ["gym<0.9.6", "numpy<2"]),
        ("import gym\nclass Game(gym.Env):\n  def _step(self): pass\n  def step(self): pass", ["numpy<2"]),
        ("import mediapipe as mp\nmp.solutions.hands", ["mediapipe!=0.10.11", "mediapipe<=0.10.21"]),
        ("import gdown\ngdown.download(url, fuzzy=True)", ["gdown<6"]),
        ("import yaml\nyaml.load(file)", ["pyyaml<6"]),
        ("from transformers import TFAutoModel\nTFAutoModel.from_pretrained(name)", ["transformers<5"]),
        ("import numpy as np\nx.astype(np.float32), jnp.float, other.np.int", []),
        ("import numpy as np\n# np.float\nprint('np.int')", []),
        ("import numpy as np\ntry:\n    kind = np.float\nexcept AttributeError:\n    pass", []),
        ("try:\n    from sklearn.externals import joblib\nexcept ImportError:\n    import joblib", []),
        ("import numpy as np\ntry:\n    kind = np.float\nexcept:\n    kind = float", []),
        ("import numpy as np\ntry:\n    kind = np.float\nexcept Exception as e:\n    print(e)", ["numpy<1.24"]),
        ("import numpy as np\ntry:\n    kind = np.float\nexcept KeyboardInterrupt:\n    pass", ["numpy<1.24"]),
        ("import numpy as np\ntry:\n" + "    kind = np.float\n" * 9 + "except:\n    pass", ["numpy<1.24"]),
        ("from cv2 import cv2", ["opencv-python<4.6"]),
        ("import mlflow\nmlflow.set_tracking_uri('file:./runs')", ["mlflow<3.13"]),
        ("import mlflow\nmlflow.set_tracking_uri('sqlite:///runs.db')", []),
        ("import cv2\nnet = cv2.dnn.readNetFromCaffe(a, b)", ["opencv-python<5"]),
        ("from keras.applications.imagenet_utils import _obtain_input_shape", ["keras<2.2"]),
        ("import gymnasium as gym\nstate, reward, done, cut, _ = env.step(action)", []),
        ("state, reward, done, _ = env.step(action)", []),
        ("import yaml\nyaml.load(file, Loader=yaml.SafeLoader)", []),
    ],
)
def test_a_name_that_a_package_has_dropped_holds_that_package_back(read, code, limits):
    assert sorted(lines(read({"train.py": TENSORFLOW + code}).constraints)) == limits


def test_a_package_that_is_held_back_holds_tensorflow_back_and_says_where(read):
    needs = read({"train.py": f"{TENSORFLOW}import scipy.misc\n\nscipy.misc.imread(path)"})
    (evidence,) = needs.evidence
    assert (newest(needs), evidence.text, evidence.place.line) == ("2.7.4", "scipy.misc.imread: scipy<1.3", 4)
    assert lines(needs.packages) == ["scipy", "pillow"]


def test_a_name_that_python_has_dropped_chooses_the_python(read):
    needs = read({"train.py": f"{TENSORFLOW}import time\ntime.clock()"})
    assert (needs.options[0].pythons, needs.packages, needs.constraints) == (("3.7",), (), ())


@pytest.mark.parametrize(
    "files",
    [
        {"train.py": "from scipy.misc import imread", "requirements.txt": "scipy==1.11.0"},
        {"tests/old.py": "from scipy.misc import imread"},
        {"train.py": "import gym\na, b, c, d = env.step(1)", "gym.py": ""},
    ],
)
def test_a_pin_a_test_or_a_module_of_the_projects_own_holds_nothing_back(read, files):
    needs = read({"model.py": TENSORFLOW, **files})
    assert (needs.constraints, needs.evidence) == ((), ())


def test_an_old_script_beside_keras_3_is_no_conflict(read):
    needs = read({"train.py": "import keras.ops", "old.py": "from scipy.misc import imread"})
    assert (newest(needs).startswith("2.2"), list(project_findings(needs))) == (True, [])


@pytest.mark.parametrize(
    ("code", "packages"),
    [
        ("import pandas as pd\npd.read_excel(path)", ["openpyxl", "pandas"]),
        ("import gym\ngym.make('LunarLander-v2')", ["box2d", "gym", "pygame"]),
        ("name = 'LunarLander-v2'", []),
    ],
)
def test_a_package_that_is_needed_but_never_imported_is_added(read, code, packages):
    assert sorted(lines(read({"train.py": TENSORFLOW + code}).packages)) == packages


def test_a_readmes_pip_command_names_the_package_of_an_import_and_installs_nothing_else(read):
    needs = read({"README.md": "Run `pip install rare-one other`", "train.py": "import rare_one, unnamed"})
    assert lines(needs.packages) == ["rare-one"]


def test_wrong_names_and_pythons_own_modules_in_a_list_do_not_reach_the_index(read):
    needs = read({"requirements.txt": "sklearn==0.0\nskimage>=0.14\nPIL==1.1.7\npickle\nenum34==1.1\ndataclasses"})
    assert lines(needs.packages) == ["scikit-learn", "scikit-image>=0.14", "pillow", "dataclasses"]


def test_the_table_of_names_holds_only_what_the_other_tables_know():
    needs = {need for each in needs_by_name().values() for need in each}
    assert all(releases_in(need.tensorflow) for need in needs)
    roots = {name.partition(".")[0] for name in needs_by_name()}
    on_github = {row["module"] for row in read_table("github_modules")}
    # Two packages have a module bert, and only the names within it tell them apart.
    assert roots - known_packages().keys() - on_github == {"bert", "collections", "fractions", "time"}


def test_a_folder_is_read_with_the_modules_above_it_that_it_imports(folder):
    files = {"README.md": "", "model.py": "import tensorflow.contrib, tqdm", "unused.py": "import cv2"}
    needs = read_project(folder({**files, "examples/one/train.py": "import model"}) / "examples/one")
    assert (newest(needs), lines(needs.packages), needs.modules) == ("1.15.5", ["tqdm"], ("tensorflow", "tqdm"))


def test_nothing_above_a_repositorys_top_is_read(folder):
    files = {"README.md": "", "model.py": "import tensorflow.contrib", "requirements.txt": "tensorflow==1.4"}
    needs = read_project(folder({**files, "paper/LICENSE": "", "paper/train.py": "import model"}) / "paper")
    assert needs.evidence == ()


@pytest.mark.parametrize(
    ("files", "start", "own"),
    [
        ({"setup.py": "", "net/__init__.py": "", "examples/a.py": "import net"}, ".", ("net",)),
        ({"setup.py": "", "net/__init__.py": "", "examples/a.py": "import net"}, "examples", ("../net",)),
        ({"pyproject.toml": "", "src/net/__init__.py": "", "a.py": "import net"}, ".", ("src/net",)),
        ({"setup.py": "", "net/__init__.py": "", "net/train.py": "import net.part"}, "net", ("../net",)),
        ({"setup.py": "", "tcn/__init__.py": "", "examples/a.py": "import tcn"}, "examples", ("../tcn",)),
        ({"setup.py": "", "net/__init__.py": "", "a.py": "import net"}, ".", ()),
        ({"net/__init__.py": "", "examples/a.py": "import net"}, ".", ()),
    ],
)
def test_an_installable_package_that_scripts_import_from_afar_is_listed(folder, files, start, own):
    needs = read_project(folder({"README.md": "", **files}) / start)
    assert (needs.own_packages, needs.imports, needs.packages) == (own, (), ())


def test_an_example_gets_the_requirements_of_the_package_that_it_imports(folder):
    package = {"README.md": "", "setup.py": "setup(install_requires=['tensorflow<2.5', 'rare'])", "net/__init__.py": ""}
    needs = read_project(folder({**package, "examples/a.py": "import net"}) / "examples")
    assert (newest(needs), lines(needs.packages)) == ("2.4.4", ["rare"])


@pytest.mark.parametrize(
    ("files", "release", "limits"),
    [
        ({}, "1.15.5", ["keras==2.1.6"]),
        ({"requirements.txt": "keras==2.12.0"}, "2.12.1", []),
    ],
)
def test_a_readmes_version_counts_where_no_list_has_one(read, files, release, limits):
    needs = read({"README.md": "pip install keras==2.1.6 other==1", "train.py": "import keras", **files})
    assert (newest(needs), lines(needs.constraints)) == (release, limits)


def test_a_notebook_does_not_install_the_published_copy_of_its_own_project(read):
    needs = read({"ISR/__init__.py": "", "demo.ipynb": notebook("!pip install ISR tqdm")})
    assert lines(needs.packages) == ["tqdm"]


@pytest.mark.parametrize(
    ("files", "start", "own"),
    [
        ({"net/model.py": "", "tools/a.py": "from net import model"}, ".", ("net",)),
        ({"config.py": "", "tools/a.py": "import config"}, "tools", ("../config",)),
        ({"src/net/blocks.py": "", "src/top/a.py": ON_PATH}, "src/top", ("../../src/net/blocks",)),
        ({"src/net/blocks.py": "", "src/top/a.py": "import blocks"}, "src/top", ()),
        ({"net/__init__.py": "", "net/a.py": "import size", "net/size.py": ""}, ".", ("net/size",)),
        ({"util.py": "", "other/util.py": "", "tools/a.py": "import util"}, ".", ("util",)),
        ({"app/arch.py": "", "app/train.py": "from app.arch import net"}, "app", ("../app",)),
        ({"a.py": "import util", "util.py": ""}, ".", ()),
        ({"a/util.py": "", "a/in/x.py": "import util", "b/util.py": "", "b/in/x.py": "import util"}, ".", ()),
        ({"examples/keras/a.py": "", "tools/a.py": "import keras, json", "json.py": ""}, ".", ()),
    ],
)
def test_a_module_that_is_imported_from_another_folder_is_listed_unless_it_is_ambiguous(folder, files, start, own):
    assert read_project(folder({"README.md": "", **files}) / start).own_modules == own


def test_a_subfolder_gets_the_packages_of_modules_that_it_puts_on_the_search_path(folder):
    files = {"README.md": "", "src/net/blocks.py": "import tqdm", "src/top/a.py": ON_PATH}
    assert lines(read_project(folder(files) / "src/top").packages) == ["tqdm"]


@pytest.mark.parametrize("hint", [{"Dockerfile": "RUN pip install ra-re other"}, {"requirements.txt": "ra-re\nother"}])
def test_a_subfolder_takes_from_the_lists_above_only_what_it_imports(folder, hint):
    needs = read_project(folder({"README.md": "", "scripts/a.py": "import rare", **hint}) / "scripts")
    assert lines(needs.packages) == ["ra-re"]


@pytest.mark.parametrize(
    ("code", "limits"),
    [
        ("import numpy as np\nweights = np.load(path, encoding='latin1').item()", ["numpy<1.16.3"]),
        ("import numpy as np\nweights = np.load(path, allow_pickle=True).item()", []),
        ("import cv2\n_, found, _ = cv2.findContours(a, b, c)", ["opencv-python<4"]),
        ("import cv2\nfound, _ = cv2.findContours(a, b, c)", []),
        ("import gym\ngym.make('PongNoFrameskip-v4')", ["numpy<2", "atari-py<0.2.7", "gym<0.20"]),
        ("import gymnasium\ngymnasium.make('PongNoFrameskip-v4')", []),
        ("import pandas\ndata.fillna(method='ffill')", ["pandas<3"]),
        ("import pandas\ndata.resample('6H').mean()", ["pandas<3"]),
        ("import pandas\ndata.resample('6h'), data.resample('MS'), data.fillna(0), rank(method='min')", []),
        ("import pandas\ndf.drop(['label'], 1)", ["pandas<2"]),
        ("import pandas\ndf.drop('label', axis=1), df.drop([0, 1]), rows.append(df)", []),
        ("import pandas\ntrain_df = train_df.append(more)", ["pandas<2"]),
        ("import matplotlib.pyplot as plt\nplt.style.use('seaborn-whitegrid')", ["matplotlib<3.8"]),
        ("import matplotlib.pyplot as plt\nplt.style.use('seaborn-v0_8-whitegrid')", []),
        ("import seaborn as sns\nsns.barplot(df['a'], df['b'])", ["seaborn<0.12"]),
        ("import seaborn as sns\nsns.barplot(df, x='a'), sns.barplot(x=a, y=b)", []),
        ("import sklearn\ncompute_class_weight('balanced', np.unique(y), y)", ["scikit-learn<1"]),
        ("import sklearn\ncompute_class_weight('balanced', classes=np.unique(y), y=y)", []),
        ("import numpy as np\nnp.fromstring(upload.read(), np.uint8)", ["numpy<2.3"]),
        ("import numpy as np\nnp.fromstring(pixels, np.uint8, sep=' ')", []),
        ("from transformers import TFBertModel", ["transformers<5"]),
    ],
)
def test_a_call_that_only_old_versions_take_holds_the_package_back(read, code, limits):
    assert lines(read({"train.py": code}).constraints) == limits


@pytest.mark.parametrize("start", [".", "scripts"])
@pytest.mark.parametrize(("part", "packages"), [("voc", []), ("load_dataset", ["datasets"])])
def test_a_folder_with_a_known_packages_name_is_the_projects_if_it_has_what_is_imported(folder, start, part, packages):
    files = {"README.md": "", "datasets/voc.py": "", "scripts/a.py": f"from datasets import {part}"}
    needs = read_project(folder(files) / start)
    assert (lines(needs.packages), bool(needs.own_modules)) == (packages, not packages)


def test_code_in_a_folder_named_like_data_is_read_where_it_is_imported(read):
    files = {"datasets/voc/load.py": "import tqdm", "datasets/raw/sample.py": "import flask"}
    assert lines(read({**files, "train.py": "from datasets.voc.load import images"}).packages) == ["tqdm"]


def test_a_listed_package_that_a_call_needs_counts_as_used(read):
    needs = read({"requirements.txt": "pydot==1.2.4\ntqdm", "train.py": "from keras.utils import plot_model"})
    assert needs.used_unimported == ("pydot",)


def test_a_package_that_has_ended_holds_tensorflow_at_a_release_that_it_can_import(read):
    assert newest(read({"app.py": "import tflearn"})) == "2.10.1"


@pytest.mark.parametrize(
    ("files", "packages"),
    [
        ({"a.py": "import matplotlib\nmatplotlib.use('Qt5Agg')"}, ["matplotlib", "pyqt5"]),
        ({"a.py": "import matplotlib\nmatplotlib.use('Agg')"}, ["matplotlib"]),
        ({"a.py": "import pandas\nscores.to_excel(path)"}, ["openpyxl", "pandas"]),
        ({"a.py": "from fastapi import UploadFile"}, ["fastapi", "python-multipart", "uvicorn"]),
        ({"test_model.py": "import sklearn", "tests/test_a.py": "import pytest"}, ["scikit-learn"]),
        ({"a.py": "import glove", "README.md": "pip install glove-python twine"}, ["glove-python"]),
    ],
)
def test_what_no_list_names_is_installed_if_the_program_needs_it(read, files, packages):
    assert sorted(lines(read({"model.py": TENSORFLOW, **files}).packages)) == packages


def test_an_added_package_is_tested_by_its_main_module_alone():
    assert list(map(main_module_of, ["Setuptools", "opencv-python", "rare"])) == ["setuptools", "cv2", None]


@pytest.mark.parametrize(("code", "linked"), [("import lib.loader", ("lib/clean",)), ("", ())])
def test_a_folder_that_is_imported_is_a_package_even_without_an_init_file(read, code, linked):
    assert (
        read({"train.py": TENSORFLOW + code, "lib/loader.py": "import clean", "lib/clean.py": ""}).own_modules == linked
    )


@pytest.mark.parametrize(
    "item", ["* neat_layers 0.2.1", "| Neat-Layers | v0.2.1 |", '- <a href="https://a.invalid">neat-layers</a> 0.2.1']
)
def test_a_readme_that_lists_an_unknown_module_with_its_version_names_its_package(read, item):
    readme = f"TensorFlow\n{item}\n- tqdm 4.0.0\n- mine 1.0.0\n- unused 1.0.0\nWe beat odd 1.0.0 by far."
    needs = read({"README.md": readme, "a.py": "import neat_layers, tqdm, mine, odd", "mine.py": ""})
    assert [each.name for each in needs.packages] == ["neat-layers", "tqdm"]
    assert [each.requirement for each in needs.constraints] == ["neat-layers==0.2.1"]
    assert [each.module for each in needs.unknown_imports] == ["odd"]


@pytest.mark.parametrize(
    ("files", "packages"),
    [
        ({"a.py": "from rl.agents import DQNAgent"}, ["keras-rl2"]),
        ({"a.py": "from rl import Agent", "lib/rl.py": ""}, []),
        ({"a.py": "from tflearn import layers", "copy/tflearn/__init__.py": "", "copy/tflearn/layers.py": ""}, []),
        ({"a.py": "from sklearn import svm", "demos/sklearn/__init__.py": ""}, ["scikit-learn"]),
    ],
)
def test_a_known_name_is_the_projects_own_where_it_holds_that_code(read, files, packages):
    assert [each.name for each in read(files).packages] == packages


def test_each_of_google_clouds_modules_has_its_own_package(read):
    needs = read({"a.py": "from google.cloud import storage, vision\nimport google.protobuf.json_format"})
    assert lines(needs.packages) == ["google-cloud-storage", "google-cloud-vision", "protobuf"]


def test_training_with_the_object_detection_api_limits_the_release_and_drawing_does_not(read):
    drawing = read({"a.py": "from object_detection.utils import visualization_utils"})
    training = read({"a.py": "from object_detection.builders import model_builder"})
    assert (newest(drawing) > newest(training), newest(training)) == (True, "2.13.1")
    assert ["tf-models-official" in lines(each.packages) for each in (drawing, training)] == [False, True]


def test_a_module_from_another_folder_brings_those_beside_it_that_it_imports(read):
    files = {
        "main.py": "import load",
        "lib/load.py": "import clean",
        "lib/clean.py": "import split",
        "lib/split.py": "",
    }
    assert read({**files, "lib/unused.py": ""}).own_modules == ("lib/clean", "lib/load", "lib/split")


@pytest.mark.parametrize(
    ("other_file", "line"), [("", 2), ("try:\n    import google.colab\nexcept ImportError:\n    pass", None)]
)
def test_an_import_of_colabs_counts_unless_the_project_can_do_without(read, other_file, line):
    hosted = read({"train.py": TENSORFLOW + "from google.colab import drive", "other.py": other_file}).hosted_import
    assert (hosted and hosted.place.line) == line


def test_a_module_that_logs_in_is_installed_and_not_tried(read):
    needs = read({"train.py": TENSORFLOW + "import kaggle"})
    assert ([each.name for each in needs.packages], needs.modules) == (["kaggle"], ("tensorflow",))


def test_a_folder_with_a_module_of_its_own_name_is_linked(read):
    files = {"core/loss.py": "import model.model", "model/model.py": "import model.blocks", "model/blocks.py": ""}
    assert read(files).own_modules == ("model",)


@pytest.mark.parametrize(
    "commands",
    [
        "git clone --depth 1 https://github.com/some-lab/midi-tools.git midi",
        "$ git clone https://github.com/some-lab/midi-tools.git\n$ mv midi-tools midi",
    ],
)
def test_a_repository_that_the_readme_clones_under_another_name_is_taken_for_that_module(read, commands):
    (package,) = read({"train.py": TENSORFLOW + "import midi.processor", "README.md": commands}).from_github
    assert (package.name, package.repository) == ("midi", "some-lab/midi-tools")


@pytest.mark.parametrize(("code", "limits"), [("", ["keras==2.0.7"]), ("from keras import ops", [])])
def test_a_readmes_keras_holds_only_with_its_own_tensorflow(read, code, limits):
    files = {"train.py": f"import keras\n{code}", "README.md": "pip install keras==2.0.7"}
    assert lines(read(files).constraints) == limits


@pytest.mark.parametrize(
    ("file", "code", "packages"),
    [
        ("a.ipynb", "!kaggle datasets download -d kim/cats", ("kaggle",)),
        ("a.ipynb", "!gdown --id 1abc\n%load_ext tensorboard", ("gdown", "tensorboard")),
        ("a.ipynb", "! gdown 1BfUxk3yS0mYqQ7aPzR2tLwVn8eHdCgJo", ("gdown",)),
        ("a.ipynb", "# !gdown --id 1abc\npath = '/kaggle/input/datasets'", ()),
        ("a.py", 'run([\n  "kaggle", "competitions",\n  "download"])', ("kaggle",)),
        ("a.py", 'os.system(f"gdown {address}")', ("gdown",)),
        ("a.py", "print('See the kaggle datasets page, or use gdown to get it')", ()),
    ],
)
def test_a_package_that_is_only_started_as_a_command_is_installed(tmp_path, file, code, packages):
    source = f"import tensorflow\n{code}"
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": source}]})
    (tmp_path / file).write_text(notebook if file.endswith(".ipynb") else source)
    assert tuple(sorted(each.name for each in read_project(str(tmp_path)).packages)) == packages


@pytest.mark.parametrize(("command", "limits"), [("gdown --id 1abc", ["gdown<6"]), ("gdown https://a.test/b", [])])
def test_gdown_is_held_back_only_for_an_option_that_it_has_dropped(tmp_path, command, limits):
    (tmp_path / "a.py").write_text(f"import os, tensorflow\nos.system('{command}')")
    assert [each.requirement for each in read_project(str(tmp_path)).constraints] == limits


@pytest.mark.parametrize("cells", [[], [{"cell_type": "markdown", "source": "Notes"}], [{"cell_type": "code"}]])
def test_a_notebook_with_no_code_changes_nothing(tmp_path, cells):
    (tmp_path / "train.py").write_text("import cv2, tensorflow")
    (tmp_path / "Untitled.ipynb").write_text(json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}))
    needs = read_project(str(tmp_path))
    assert ([each.name for each in needs.packages], needs.unread) == (["opencv-python"], ())
