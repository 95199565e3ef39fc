import json
import time

import pytest

from tests.explain.logs import (
    CARD,
    CAUSES,
    CUDNN_CLASH,
    DLL,
    NO_CONVOLUTION,
    NO_DEVICE,
    NOISE,
    VERDICTS,
    explained,
    logged,
    not_loaded,
    problems,
    raised,
)
from tests.fakes.machines import working_ubuntu, working_windows
from tests.helpers import codes, words
from wizard.diagnose.rules import diagnose
from wizard.explain import findings_in_log
from wizard.explain.excerpt import rows_of
from wizard.explain.matcher import _BLOCK, SearchedLog
from wizard.explain.with_scan import causes_on_this_pc
from wizard.scan import scan


def roles(text):
    return [row.role for row in rows_of(explained(text))]


def test_the_shared_cases_come_out_right(shared):
    wrong = []
    for case in map(json.loads, (shared / "cases/logs.jsonl").read_text(encoding="utf-8").splitlines()):
        explanation, main = explained(case["log"]), case["causes"][0]
        if main in ("harmless", "unrelated"):
            right = not problems(explanation) and explanation.verdict == main.replace("harmless", "fine")
        else:
            right = set(problems(explanation)[:1]) & set(case["causes"]) and main in codes(explanation.findings, None)
        wrong += [] if right else [case["id"]]
    assert wrong == []


@pytest.mark.parametrize(("code", "log"), CAUSES, ids=[code for code, _log in CAUSES])
def test_each_cause_comes_first_and_is_marked(code, log):
    explanation = explained(log)
    assert (explanation.verdict, problems(explanation)[0]) == ("cause", code)
    assert explanation.findings[0].evidence
    assert all(words(finding) for finding in explanation.findings)  # every placeholder has its value
    assert "cause" in roles(log)


@pytest.mark.parametrize(("verdict", "log"), VERDICTS, ids=[verdict for verdict, _log in VERDICTS])
def test_no_cause_is_invented(verdict, log):
    explanation = explained(log)
    assert (explanation.verdict, problems(explanation)) == (verdict, [])


@pytest.mark.parametrize(
    ("log", "said"),
    [
        (not_loaded("cudart64_101.dll"), "needs CUDA 10.1,"),
        (not_loaded("cudart64_110.dll"), "needs CUDA 11.x,"),
        (not_loaded("cudart64_110.dll", "cusolver64_10.dll"), "needs CUDA 11.0,"),
        (not_loaded("libcublas.so.9.0"), "needs CUDA 9.0,"),
        (not_loaded("cudnn64_7.dll"), "needs cuDNN 7.x,"),
        ("Loaded runtime CuDNN library: 7300 (7300) but source was compiled with 7004 (", "cuDNN 7.0, but loaded 7.3"),
        ("No matching distribution found for tensorflow==2.10.1", "Python 3.7–3.10"),
    ],
)
def test_versions_are_drawn_from_the_log(log, said):
    assert said in str(explained(log).headline)


def test_cause_effect_and_noise_are_told_apart():
    log = NOISE + CARD + CUDNN_CLASH + NO_CONVOLUTION
    assert roles(log) == ["noise", "noise", "good", "cause", None, None, "consequence"]
    assert codes(explained(log).findings, None) == ["cudnn-version"]


def test_a_flattened_log_still_has_a_row_for_each_entry():
    assert roles((NOISE + CUDNN_CLASH).replace("\n", " ")) == ["noise", "noise", "cause"]


def test_a_warning_above_the_programs_own_error_is_not_its_cause():
    log = not_loaded("cudart64_110.dll") + raised("KeyError: 'label'")
    assert (explained(log).verdict, problems(explained(log))) == ("unrelated", ["cuda-missing"])
    assert roles(log) == ["warning", None, None, "error"]


def test_a_card_in_use_disproves_only_what_came_before():
    assert problems(explained(NO_DEVICE + CARD)) == []
    assert problems(explained(CARD + NO_DEVICE)) == ["no-gpu-visible"]


@pytest.mark.parametrize("shift", range(0, 130, 7))
def test_a_message_is_found_across_the_edge_of_a_search_block(shift):
    explanation = explained("x" * (_BLOCK - shift) + "\n" + CUDNN_CLASH + "y\n" * 3000)
    assert [row.line for row in rows_of(explanation) if row.role == "cause"] == [2]


def test_a_long_log_is_shown_around_its_marks():
    rows = rows_of(explained("step\n" * 50_000 + CUDNN_CLASH + "step\n" * 50_000))
    assert len(rows) < 1000
    assert [row.line for row in rows if row.role] == [50_001]
    assert sum(row.after_gap for row in rows) == 2


def test_the_live_test_gets_no_guess_and_no_blame_for_its_own_code():
    assert findings_in_log(NO_CONVOLUTION + "module 'tensorflow' has no attribute 'Session'") == []
    assert codes(findings_in_log(CUDNN_CLASH + NO_CONVOLUTION)) == ["cudnn-version"]


@pytest.mark.parametrize(
    ("pc", "log", "expected"),
    [
        (lambda: working_windows(cuda="12.4"), "[]", ["cuda-version"]),
        (lambda: working_windows(cuda="12.4"), DLL, []),  # TensorFlow 2 imports without CUDA
        (lambda: working_windows(cuda="12.4"), logged("W", "libcudart.so.11.0: cannot open shared object file"), []),
        (working_ubuntu, "[]", []),
    ],
)
def test_the_scan_settles_only_what_could_print_the_log(pc, log, expected):
    snapshot = scan(pc())
    assert codes(causes_on_this_pc(explained(log), snapshot, diagnose(snapshot))) == expected


@pytest.mark.parametrize(("between", "matches"), [(790, 1), (810, 0)])
def test_several_gaps_in_a_row_are_searched_as_one(between, matches):
    phrase = "start……………end"
    started = time.monotonic()
    assert len(SearchedLog(f"start{'a' * between}end end", [phrase]).find([phrase])) == matches
    assert time.monotonic() - started < 5  # apart, they take minutes
