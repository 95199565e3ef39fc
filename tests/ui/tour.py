"""Visits every page and dialog on made-up PCs, in whatever language and theme are set."""

import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog, QLabel

from tests.fakes.machines import RTX_2070, RTX_3060, RTX_5070, Windows, working_windows
from tests.fakes.tensorflow import behaves, failing_at, whole_run
from wizard.installed_files import HOOK_FILE, MARKER, EnvironmentSpec
from wizard.plan.private import private_job
from wizard.scan import scan
from wizard.setup.store import StoreSummary
from wizard.ui.pages.welcome import open_undo
from wizard.ui.widgets.classroom_dialog import ClassroomDialog
from wizard.ui.widgets.environment_dialogs import AddDialog, EmptyStoreDialog, ExportDialog
from wizard.ui.window import WizardWindow
from wizard.versions import show

LOG = """2024-03-02 10:15:01.412: I tensorflow/core/platform/cpu_feature_guard.cc:193] This TensorFlow binary is \
optimized with oneAPI Deep Neural Network Library (oneDNN) to use the following CPU instructions: AVX AVX2
2024-03-02 10:15:01.530: W tensorflow/stream_executor/platform/default/dso_loader.cc:64] Could not load dynamic \
library 'cudnn64_8.dll'; dlerror: cudnn64_8.dll not found
Skipping registering GPU devices...
[]
"""


def wait_until(condition, patience=60):
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline
        QApplication.processEvents()
        time.sleep(0.005)
    for _level in range(8):  # each pass lays out one level of nested widgets
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def opened(pc, size):
    window = WizardWindow(pc)
    window.resize(*size)
    window.show()
    wait_until(lambda: window.session.snapshot)
    return window


def arrive(window, key):
    window.go(key)
    wait_until(lambda: not (window.session.scanning or window.session.verifying), patience=600)  # a real test
    return key, window


def dialog_of(window, name, prepare=lambda _dialog: None, is_ready=lambda _dialog: True):
    dialog = window.findChild(QDialog)
    prepare(dialog)
    wait_until(lambda: is_ready(dialog))
    yield name, dialog
    dialog.reject()
    wait_until(lambda: True)


def tour_before_the_test(size):
    window = opened(working_windows("2.16.1", cuda="12.3", cudnn="8.9.7", python="3.11.9"), size)
    session = window.session
    yield "welcome", window
    yield arrive(window, "check")
    yield arrive(window, "plan")
    for key, page, name in (("private", "setup", "setup"), ("fresh", "steps", "steps"), ("wsl", "steps", "wsl")):
        session.route = next(route for route in session.routes if route.key == key)
        yield name, arrive(window, page)[1]
    window.close()
    window = opened(working_windows(cudnn="7.6.5"), size)  # a PC that could have printed the log
    session, (explain, _copy, _save, report, _run) = window.session, window.sidebar.tools
    explain.click()
    yield from dialog_of(window, "paste")
    explain.click()
    yield from dialog_of(window, "explain", lambda dialog: dialog._read(lambda: LOG), lambda _: session.pasted_log)
    report.click()
    yield from dialog_of(window, "report", is_ready=lambda dialog: dialog.tabs.count())
    open_undo(window.page)
    yield from dialog_of(window, "undo")
    ClassroomDialog(window, session).open()
    yield from dialog_of(window, "classroom")
    window.close()


def write_project(folder):
    """A project for TensorFlow 2.4, with one file that needs TensorFlow 1."""
    project = Path(folder, "flower-classifier")
    project.mkdir()
    (project / "requirements.txt").write_text("tensorflow==2.4.1\nopencv-python\ntqdm>=4\n")
    (project / "train.py").write_text("import cv2\nimport tensorflow as tf\n\nslim = tf.contrib.slim\n")
    return project


def write_old_project(folder, code="slim = tf.contrib.slim"):
    """A project that only TensorFlow 1 can run."""
    project = Path(folder, "style-transfer")
    project.mkdir()
    (project / "train.py").write_text(f"import tensorflow as tf\n\n{code}\n")
    return project


def tour_of_a_project(window, name, project):
    window.go("welcome")
    window.page.read_project(str(project))
    wait_until(lambda: not window.session.planning)
    yield name, window
    yield f"{name}-plan", arrive(window, "plan")[1]
    window.primary.click()
    wait_until(lambda: not window.session.scanning)
    yield f"{name}-setup", window


def tour_of_the_wishes(size):
    window = opened(Windows().fit_card(RTX_3060).install_driver(), size)
    session = window.session
    yield "bare", arrive(window, "check")[1]
    window.go("welcome")
    window.page.goals.choose("version")
    window.page.goals.picker.choose("1.15")
    wait_until(lambda: True)
    yield "which-version", window
    window.primary.click()
    wait_until(lambda: not session.planning)
    yield "version", window
    yield "version-plan", arrive(window, "plan")[1]
    with tempfile.TemporaryDirectory() as folder:
        yield from tour_of_a_project(window, "project", write_project(folder))
        yield from tour_of_a_project(window, "old-project", write_old_project(folder))
    window.close()


def install_private(pc, version=None):
    """Lay out a private environment on a made-up Windows PC, and give its Python."""
    job = private_job(scan(pc), EnvironmentSpec(tensorflow=version))
    python = pc.install_python(f"{show(job.python_version)}.9", job.prefix)
    pc.install_tensorflow(python, job.build.install, jupyterlab="4.2.0")
    pc.install_cudnn("8.9.5", pc.install_cuda("11.8", False, rf"{job.site_packages}\nvidia\all\bin"))
    pc.write(rf"{job.prefix}\{MARKER}", job.marker.text())
    pc.write(rf"{job.site_packages}\{HOOK_FILE}", job.hook.line())
    return python


def tour_of_home(size):
    pc = Windows().fit_card(RTX_3060).install_driver()
    pc.run_tensorflow = behaves()
    pc._folder_size = lambda **_where: {"total": 5_300_000_000, "unshared": 0}
    python = install_private(pc)
    pc.pip_install(install_private(pc, "2.6"), numpy="2.0.2")
    window = opened(pc, size)
    session = window.session
    wait_until(lambda: any("GB" in each.text() for each in window.findChildren(QLabel)))
    yield "home", window
    session.rescan(python)
    wait_until(lambda: not session.scanning)
    AddDialog(window, session, session.snapshot).open()
    yield from dialog_of(window, "add")
    ExportDialog(window, session, session.snapshot).open()
    yield from dialog_of(window, "export")
    EmptyStoreDialog(window, session, StoreSummary((), 12, 2 << 30, 1 << 30)).open()
    yield from dialog_of(window, "store")
    arrive(window, "verify")
    yield "ready", arrive(window, "done")[1]
    window.close()


def tour_of_the_troubles(size):
    """The PCs on which the way to the chart is not straight."""
    two_cards = working_windows(card=RTX_2070).fit_card(RTX_3060).install_driver()
    new_numpy = working_windows()
    checks = {
        "rtx-50": Windows().fit_card(RTX_5070).install_driver("580.97"),
        "no-card": Windows(),
        "no-driver": Windows().fit_card(RTX_3060),
        "two-cards": two_cards,
        "numpy": new_numpy.pip_install(new_numpy.python, numpy="2.2.6"),
    }
    for name, pc in checks.items():
        window = opened(pc, size)
        yield name, arrive(window, "check")[1]
        if name in ("rtx-50", "no-card"):
            yield f"{name}-plan", arrive(window, "plan")[1]
        window.close()
    failures = {
        "growth": behaves(failing_at("convolution", "CUDNN_STATUS_NOT_INITIALIZED"), whole_run()),
        "failed": behaves(failing_at("matmul", "CUDA driver version is insufficient for CUDA runtime version")),
    }
    for name, behaviour in failures.items():
        pc = working_windows()
        pc.run_tensorflow = behaviour
        window = opened(pc, size)
        yield name, arrive(window, "verify")[1]
        if name == "failed":
            yield "processor", arrive(window, "benchmark")[1]
            yield "failed-done", arrive(window, "done")[1]
        window.close()


def tour_of_the_test(size, pc=None):
    if pc is None:
        pc = working_windows()
        pc.run_tensorflow = behaves()
    window = opened(pc, size)
    yield arrive(window, "verify")
    yield arrive(window, "benchmark")
    yield arrive(window, "done")
    window.close()
