"""A program that failed on the card, judged with what the watcher and the scan know."""

import pytest

from tests.fakes.machines import GTX_1080, working_ubuntu
from tests.run.bench import Bench
from tests.run.test_judging import TRAINED, codes_of, trouble_of, usage_of
from wizard.scan import scan

NO_ROOM = "ResourceExhaustedError: OOM when allocating tensor with shape[512,224,224,64]"
NO_HANDLE = "Could not create cudnn handle: CUDNN_STATUS_ALLOC_FAILED"
NO_ENGINE = "NotFoundError: No supported configs found for HLO: %cudnn-conv-bias-activation.3 = (f32[32,4,10,10])"


@pytest.mark.parametrize(
    ("limit", "output", "is_blamed"),
    [(1024, NO_ROOM, True), (0, NO_ROOM, False), (100_000, NO_ROOM, False), (1024, NO_HANDLE, False)],
)
def test_the_programs_own_memory_limit(limit, output, is_blamed):
    first = trouble_of(working_ubuntu(), usage_of(TRAINED | {"memory_limit": limit}), output=output).findings[0]
    assert first.code == "gpu-memory"
    assert ("limits TensorFlow to 1024 MB" in str(first.title)) == is_blamed


def test_the_snippets_are_for_this_pcs_one_card():
    pc = working_ubuntu()
    _growth, share = trouble_of(pc, usage_of(TRAINED), output=NO_HANDLE).findings[0].snippets
    assert f"memory_limit={int(scan(pc).cards[0].memory_total * 0.6) >> 20}" in share.code


def test_a_cudnn_that_has_dropped_the_card_comes_before_the_convolution_that_failed():
    trouble = trouble_of(working_ubuntu(card=GTX_1080), usage_of(TRAINED), output=NO_ENGINE)
    assert codes_of(trouble)[:2] == ["cudnn-version", "xla-convolution-failed"]


def test_a_failed_program_is_not_told_that_little_work_is_normal(tmp_path):
    bench = Bench(tmp_path)
    code = "import tensorflow as tf\ntf.compute(4000)\n"
    assert "normal for a small test" in bench.run(bench.write("a.py", code)).stderr
    assert "normal for a small test" not in bench.run(bench.write("b.py", code + "1 / 0")).stderr
