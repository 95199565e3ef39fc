"""TensorFlow 1 mode beside TensorFlow 1.15 itself, in real environments that the wizard has made."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from scripts.cache import run
from scripts.downloads import DOWNLOADS
from tests.real.test_setup import wizard
from tests.real.test_tutorial import use_home
from winlab.nullgpu import on_linux

pytestmark = [pytest.mark.full, pytest.mark.skipif(os.name == "nt", reason="sets up for Linux")]
PROGRAMS = Path(__file__).with_name("tf1_programs.py")
IMPORTS = """
import tensorflow.compat.v1, tensorflow.compat.v2, tensorflow.contrib.eager as tfe, tensorflow.keras.backend as K
from tensorflow.contrib.slim.nets import vgg
from tensorflow.contrib.tensorboard.plugins import projector
from tensorflow.estimator.export import ServingInputReceiver
from tensorflow.examples.tutorials.mnist import input_data
from tensorflow.keras.layers import CuDNNLSTM
from tensorflow.keras.utils import multi_gpu_model
from tensorflow.lite.python import interpreter
from tensorflow.python.pywrap_tensorflow import NewCheckpointReader
from tensorflow.python.tools import freeze_graph
from tensorflow.summary import FileWriter
from tensorboard.summary import custom_scalar_pb
print(K.get_session().__class__.__name__, tfe.executing_eagerly())
"""
ON_THE_CARD = """
import tensorflow as tf
net = tf.contrib.slim.conv2d(tf.ones([4, 8, 8, 3]), 4, 3)
net = tf.keras.layers.CuDNNLSTM(4)(tf.reshape(net, [4, 8, 32]))
step = tf.train.AdamOptimizer().minimize(tf.reduce_sum(net))
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    record = tf.RunMetadata()
    session.run(step, options=tf.RunOptions(output_partition_graphs=True), run_metadata=record)
print(*{node.op for graph in record.partition_graphs for node in graph.node if "GPU" in node.device})
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "paper").mkdir()
    shutil.copy(PROGRAMS, home / "paper")
    (home / "paper/requirements.txt").write_text("tensorflow==1.15.5\nkeras==2.2.4\nscipy\n")
    with pytest.MonkeyPatch.context() as patch:
        use_home(patch, home)
        yield home
    shutil.rmtree(home)  # gigabytes, which pytest would keep


def set_up(home, name, *options):
    said = wizard("setup", "--yes", *options, "--dir", home / name, "--cache", DOWNLOADS)[1]
    assert "Passed  A Keras model learns" in said, said
    return home / name / "bin/python"


@pytest.fixture(scope="module")
def mode(home):
    """The environment for the card. Its programs run on the processor, unless they are given the null GPU."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in on_linux().items():
            patch.setenv(name, value)
        return set_up(home, "mode é", "--project", home / "paper", "--tf1-mode", "--no-extras")


def test_programs_give_the_numbers_that_they_give_on_tensorflow_1(home, mode):
    original = set_up(home, "original", "--project", home / "paper", "--cpu", "--no-extras")
    results = []
    for python, name in ((original, "a"), (mode, "b")):
        (home / name).mkdir()
        run(python, PROGRAMS, home / name, home / "a")
        results.append(json.loads((home / name / "results.json").read_text()))
    expected, found = results
    assert [each for each in (*expected.values(), *found.values()) if isinstance(each, str)] == []
    assert found == {name: pytest.approx(numbers, rel=1e-4, abs=1e-6) for name, numbers in expected.items()}


def test_tensorflow_1s_modules_can_be_imported_by_name(mode):
    assert run(mode, "-c", IMPORTS).split() == ["Session", "False"]


def test_old_code_trains_through_tensorflows_code_for_the_card(mode):
    done = subprocess.run(
        [mode, "-c", ON_THE_CARD], env=os.environ | on_linux(), capture_output=True, text=True, check=False
    )
    assert {"Conv2DBackpropFilter", "CudnnRNNV2", "CudnnRNNBackpropV2", "ApplyAdam"} <= set(done.stdout.split()), (
        done.stderr
    )


def test_what_it_lacks_is_named_with_the_way_out(home, mode):
    (home / "paper/stats.py").write_text("import tensorflow as tf\ntf.contrib.memory_stats.BytesInUse()\n")
    status, said = wizard("run", "--python", mode, home / "paper/stats.py")
    assert (status, "has no operation BytesInUse" in said, "setup --cpu --project" in said) == (1, True, True), said


def test_added_packages_and_a_copy_from_a_lock_file_keep_it_working(home, mode):
    assert wizard("add", "--yes", "--python", mode, "tflearn", "tensorflow-hub", "--cache", DOWNLOADS)[0] == 0
    assert wizard("export", home / "paper.lock.json", "--python", mode)[0] == 0
    copy = set_up(home, "copy", "--lock", home / "paper.lock.json", "--cpu")
    versions = "import tensorflow as tf, keras, h5py, tflearn; print(tf.VERSION, keras.__version__, h5py.__version__)"
    assert run(copy, "-c", versions).splitlines()[-1] == "1.15.5 2.2.4 2.10.0"
