"""What the usual tutorial takes for granted, in real environments for the processor that the wizard has made."""

import json
import os
import socket
import subprocess
import time
import urllib.request

import pytest

from scripts.cache import run
from scripts.downloads import DOWNLOADS
from tests.real.test_setup import wizard

pytestmark = [pytest.mark.full, pytest.mark.skipif(os.name == "nt", reason="sets up for Linux")]
CELLS = (
    """
import numpy as np
from tensorflow import keras
model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(8, activation="relu"), keras.layers.Dense(1)])
model.compile("adam", "mse")
model.fit(np.ones((8, 4)), np.ones(8), epochs=2, verbose=0, callbacks=[keras.callbacks.TensorBoard("logs")]);
""",
    "keras.utils.plot_model(model, show_shapes=True)",
    "import ipywidgets; ipywidgets.IntSlider(7)",
)
_PATIENCE = 300  # seconds


def use_home(patch, home):
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        patch.delenv(name)
    patch.setenv("HOME", str(home))


@pytest.fixture(scope="module", params=["2.22", "2.15", "2.8", "project"])
def prefix(tmp_path_factory, request):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        use_home(patch, home)
        folder = home / "tf é"
        project = home / "requirements.txt"
        project.write_text("tensorflow==2.12.0\n")
        wish = ["--project", project] if request.param == "project" else ["--tensorflow", request.param]
        said = wizard("setup", "--yes", "--cpu", *wish, "--dir", folder, "--cache", DOWNLOADS)[1]
        assert "Passed  A Keras model learns" in said, said
        yield folder
        assert wizard("undo", "--yes")[0] == 0


@pytest.fixture(scope="module")
def notebook(prefix):
    """A notebook, after Jupyter has run it."""
    empty = {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": []}
    cells = [{**empty, "source": code} for code in CELLS]
    path = prefix.with_name("tutorial.ipynb")
    path.write_text(json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}))
    run(prefix / "bin/python", "-m", "nbconvert", "--to=notebook", "--execute", "--inplace", path)
    return path


def result_of(notebook, cell):
    return json.loads(notebook.read_text())["cells"][cell]["outputs"][-1]["data"]


def test_plot_model_draws(notebook):
    assert "image/png" in result_of(notebook, 1)
    assert notebook.with_name("model.png").stat().st_size > 5000


def test_a_widget_is_shown_and_jupyterlab_has_its_extension(prefix, notebook):
    assert "application/vnd.jupyter.widget-view+json" in result_of(notebook, 2)
    assert (prefix / "share/jupyter/labextensions/@jupyter-widgets/jupyterlab-manager/package.json").is_file()


def test_tensorboard_serves_the_loss(prefix, notebook):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    address = f"http://127.0.0.1:{port}/data/plugin/scalars/tags"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    command = [prefix / "bin/tensorboard", f"--logdir={notebook.with_name('logs')}", "--host=127.0.0.1"]
    deadline = time.monotonic() + _PATIENCE
    tags = {}
    with subprocess.Popen([*command, f"--port={port}"]) as server:
        try:
            while not tags.get("train") and server.poll() is None and time.monotonic() < deadline:
                time.sleep(1)
                try:
                    tags = json.load(direct.open(address))
                except OSError:
                    continue  # it is still starting
        finally:
            server.kill()
    assert "epoch_loss" in tags["train"]


def test_pip_says_who_set_the_limit(prefix):
    command = [prefix / "bin/pip", "install", "--no-index", "tensorflow<2"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "TensorFlow GPU Wizard set this limit" in done.stderr
    assert str(prefix / "tf-gpu-constraints.txt") in done.stderr
    run(prefix / "bin/pip", "check")


def test_plot_model_draws_for_a_project_whose_python_is_too_old_for_pygraphviz(tmp_path, monkeypatch):
    use_home(monkeypatch, tmp_path)
    project = tmp_path / "project"
    project.mkdir()
    (project / "requirements.txt").write_text("tensorflow==1.5.0\nkeras==2.1.4\n")
    model = "keras.models.Sequential([keras.layers.Dense(8, input_shape=(4,))])"
    (project / "draw.py").write_text(f"import keras\nkeras.utils.plot_model({model}, {str(tmp_path / 'model.png')!r})")
    wizard("setup", "--yes", "--cpu", "--no-extras", "--project", project, "--dir", tmp_path / "tf")
    run(tmp_path / "tf/bin/python", project / "draw.py")
    assert (tmp_path / "model.png").read_bytes().startswith(b"\x89PNG")
