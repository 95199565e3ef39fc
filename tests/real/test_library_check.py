"""The library check, in a real process, on a small cuDNN 9 whose parts can be made to fail."""

import os
import sys
import threading
from dataclasses import replace

import pytest

from scripts.cache import run
from wizard.catalog.builds import find_build
from wizard.host import local_host
from wizard.scan import scan
from wizard.snapshot import Driver
from wizard.verify import library_check
from wizard.verify.launcher import Launcher
from wizard.verify.stream import ChildRun, Patience

pytestmark = pytest.mark.skipif(os.name == "nt", reason="builds libraries for Linux")
BUILD = find_build("linux", (2, 22))
CUDNN = """
#include <stdio.h>
#include <stdlib.h>
size_t cudnnGetVersion(void) { return 91002; }
int cudnnGraphVersionCheck(void) { return 0; }
int cudnnCreateConvolutionDescriptor(void **descriptor) { %s }
"""


@pytest.fixture
def check(tmp_path, monkeypatch):
    def with_convolution(body):
        source = tmp_path / "cudnn.c"
        source.write_text(CUDNN % body)
        run("gcc", "-shared", "-fPIC", "-o", tmp_path / BUILD.cudnn_file, source)
        for name in BUILD.cuda_files.values():
            run("gcc", "-shared", "-xc", os.devnull, "-o", tmp_path / name)
        monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
        monkeypatch.setattr(library_check, "current_build", lambda _snapshot: BUILD)
        host = local_host()
        snapshot = scan(host, sys.executable)
        child = ChildRun(host, threading.Event(), Patience(), lambda _line: None)
        result, libraries = library_check.check_libraries(snapshot, Launcher(host, snapshot.environment), child)
        return result, {each.name: each.error for each in libraries}

    return with_convolution


def test_every_part_is_called(check):
    result, errors = check("return 0;")
    assert (result.status, set(errors.values())) == ("passed", {None})
    assert "libcudnn.so.9 9.10.2" in str(result.detail)
    assert list(errors)[-4:] == [f"libcudnn_{part}.so.9" for part in ("graph", "ops", "cnn", "adv")]


def test_a_part_that_refuses_is_named_and_the_rest_are_still_called(check):
    result, errors = check("return 1008;")
    assert (result.status, str(result.detail)) == ("failed", "Did not load: libcudnn_cnn.so.9")
    assert errors["libcudnn_cnn.so.9"] == "cudnnCreateConvolutionDescriptor gave cuDNN status 1008"
    assert errors["libcudnn_adv.so.9"] is None


def test_a_part_that_aborts_is_named_with_its_last_words(check):
    result, errors = check('fputs("libnvrtc.so: cannot open shared object file\\n", stderr); abort();')
    assert (result.status, str(result.detail)) == ("failed", "Did not load: libcudnn_cnn.so.9")
    assert "libnvrtc.so: cannot open" in errors["libcudnn_cnn.so.9"]
    assert "SIGABRT" in errors["libcudnn_cnn.so.9"]


def test_a_damaged_engine_is_named(check, tmp_path):
    (tmp_path / "libcudnn_engines_precompiled.so.9").write_text("cut short")
    result, _errors = check("return 0;")
    assert str(result.detail) == "Did not load: libcudnn_engines_precompiled.so.9"


def test_with_no_card_absent_libraries_are_no_failure(monkeypatch):
    monkeypatch.setattr(library_check, "current_build", lambda _snapshot: find_build("linux", (2, 2)))
    host = local_host()
    snapshot = replace(scan(host, sys.executable), cards=(), driver=Driver("missing"))
    child = ChildRun(host, threading.Event(), Patience(), lambda _line: None)
    result, libraries = library_check.check_libraries(snapshot, Launcher(host, snapshot.environment), child)
    assert (result.status, any(each.error for each in libraries)) == ("skipped", True)
