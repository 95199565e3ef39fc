"""The records of the finding codes, and the causes that use them."""

import ast
import importlib
import re
import string
from pathlib import Path

import pytest

from scripts.findings_page import PAGE, page_text
from tests.fakes.machines import RTX_3060, Windows
from wizard.diagnose import codes
from wizard.diagnose.causes import hardware, libraries, python
from wizard.diagnose.findings import Cause, Finding
from wizard.diagnose.rules import diagnose
from wizard.diagnose.situation import Situation
from wizard.i18n import LANGUAGES, set_language
from wizard.plan.advice import advise
from wizard.plan.routes import guided_routes
from wizard.report.identity import Identity
from wizard.report.redaction import Redactor
from wizard.scan import scan

PACKAGE = Path(__file__).parents[1] / "wizard"


def every_cause():
    for path in PACKAGE.rglob("*.py"):
        if " Cause(" in path.read_text(encoding="utf-8"):
            module = importlib.import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
            for value in vars(module).values():
                candidates = value.values() if isinstance(value, dict) else [value]
                yield from (each for each in candidates if isinstance(each, Cause))


def placeholders(*templates):
    return {name for each in templates for _text, name, *_form in string.Formatter().parse(each) if name}


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page_text(), "run: python -m scripts.findings_page"


def test_every_code_has_a_cause():
    only_released = {"setup-failed"}  # set-up fails with an error message, but the code was published
    assert set(codes.RECORDS) - {cause.code for cause in every_cause()} <= only_released


def test_every_code_has_a_cure_unless_nothing_can_be_typed():
    needs_hardware = {"no-nvidia-gpu"}
    needs_other_code = {"ram-exhausted", "gpu-launch-timeout", "xla-failed", "rnn-without-cudnn"}
    needs_no_command = {"stale-terminal", "non-ascii-path", "cupti-missing", "setup-failed"}
    about_a_project = {name for name in codes.RECORDS if name.startswith("project-")}
    cured = {cause.code for cause in every_cause() if cause.cure} | {"needs-activation"}  # its rule gives the cure
    assert set(codes.RECORDS) - cured <= needs_hardware | needs_other_code | needs_no_command | about_a_project


@pytest.mark.parametrize("os", ["windows", "linux", "wsl", None])
@pytest.mark.parametrize("tensorflow", ["", "1.5.0", "2.10.1", "2.21.0"])
def test_every_cure_can_be_written_out(os, tensorflow):
    for cause in every_cause():
        values = dict.fromkeys(placeholders(cause.title, *cause.fixes), "2.10")
        (finding,) = advise([cause(**values)], Situation(os, tensorflow))
        is_for_one_system = any(action.kind == "typed" for action in cause.cure)
        assert bool(finding.advice.commands) == finding.has_cure or is_for_one_system, cause.title
        assert not re.search(r"Install the .* that (this|your) TensorFlow was built for", str(finding.fixes[0]))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_cause_renders_with_all_of_its_values(language):
    set_language(language)
    try:
        for cause in every_cause():
            values = {name: f"<{name}>" for name in placeholders(cause.title, *cause.fixes)}
            shown = cause("evidence", **values).to_json()
            words = " ".join([shown["title"], shown["fix"], *shown["other_fixes"]])
            assert [value for value in values.values() if value not in words] == []
            assert "{" not in words
    finally:
        set_language("en")


def test_a_fix_that_speaks_of_xla_s_snippet_comes_with_it():
    speaking = [each for each in every_cause() if any("fused convolution: set" in fix for fix in each.fixes)]
    assert speaking
    assert all("xla_disable_hlo_passes" in each.snippets[0].code for each in speaking)


def test_every_remedy_that_is_a_step_is_one_of_the_guide():
    for pc, code in (
        (Windows().fit_card(RTX_3060), "driver-missing"),
        (Windows(vc_runtime=False), "vcredist-missing"),
    ):
        snapshot = scan(pc)
        finding = next(each for each in diagnose(snapshot) if each.has_code(code))
        assert finding.record.remedies[0] in [step.key for step in guided_routes(snapshot)[0].steps]


def test_relations_name_only_codes():
    assert {name for code in codes.RECORDS.values() for name in code.looks_like} <= set(codes.RECORDS)


@pytest.mark.parametrize(
    "use",
    [
        lambda name: Cause(name, "error", "Title", "Fix"),
        lambda name: codes.known([name]),
        lambda name: hardware.NO_CARD().has_code(name),
        codes.possible_causes,
    ],
)
def test_a_mistyped_code_fails_loudly(use):
    with pytest.raises(KeyError, match="cudnn-mising"):
        use("cudnn-mising")


def test_a_code_that_the_source_compares_with_exists():
    compared = set()
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            compares = isinstance(node, ast.Compare) and getattr(node.left, "attr", "") == "code"
            asks = isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "has_code"
            if compares or asks:
                constants = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
                compared |= {value for value in constants if isinstance(value, str) and "-" in value}
    assert compared
    assert compared <= set(codes.RECORDS)


def test_a_log_that_lacks_cudnn_is_not_blamed_on_the_driver():
    possible = codes.possible_causes("cudnn-missing")
    assert {"cudnn-missing", "cudnn-off-path", "zlib-missing", "stale-terminal"} <= possible
    assert possible.isdisjoint(codes.in_group("driver"))


def test_causes_with_one_title_are_told_apart_even_after_changes():
    finding = libraries.CUDA_MISSING_PIP(tensorflow="2.15", needed="12.2", install="2.15.1")
    assert libraries.CUDA_MISSING_PIP.title == libraries.CUDA_MISSING.title
    for copy in (finding, finding.softened("warning"), finding.with_snippets(), Redactor(Identity()).data(finding)):
        assert copy.cause is libraries.CUDA_MISSING_PIP


def test_identity_and_data_change_neither_equality_nor_json():
    finding = python.PACKAGE_TOO_NEW["numpy"](name="NumPy", found="2.0", tensorflow="2.10", requirement="numpy<2")
    by_hand = Finding(finding.code, finding.severity, finding.title, finding.fixes)
    assert finding.requirement == "numpy<2"
    assert {finding} == {by_hand}
    assert finding.to_json() == by_hand.to_json()
