"""Answers that a real driver gave on a real card, played back."""

import json

import pytest

from tests.fakes.h100 import ERRORS_BY_VALUE, RECORDED, with_h100
from tests.helpers import errors_of, findings_of, words
from wizard.diagnose.causes import hardware
from wizard.diagnose.rules import diagnose
from wizard.explain import explain
from wizard.plan.routes import guided_routes
from wizard.report.redaction import Identity, Redactor
from wizard.scan import scan
from wizard.verify.card_limits import peak_gflops


def test_the_snapshot_opens_and_lacks_only_tensorflow(cli):
    report = json.loads(cli("check", "--json", "--from", RECORDED / "snapshot.json")[1])
    assert [finding["code"] for finding in report["findings"]] == ["tf-not-installed"]
    assert (report["driver"]["version"], report["cards"][0]["capability"]) == ("580.178.04", "9.0")


def test_the_three_witnesses_describe_one_card():
    pc = with_h100()
    (card,) = scan(pc).cards
    assert errors_of(pc) == []
    assert peak_gflops(card) == pytest.approx(67_000, rel=0.01)  # NVIDIA's data sheet for the SXM model


def test_held_memory_names_the_program():
    (finding,) = [each for each in findings_of(with_h100("memory held")) if each.cause is hardware.MEMORY_BUSY]
    assert "python (process" in words(finding)


def test_every_value_of_visible_devices_is_read_as_the_driver_reads_it():
    pc = with_h100()
    misjudged = {}
    for value, error in ERRORS_BY_VALUE.items():
        pc.variables["CUDA_VISIBLE_DEVICES"] = value
        if errors_of(pc) != (["gpu-hidden"] if error else []):
            misjudged[value] = error
    assert misjudged == {"MIG-0": 100, "4294967296": 0}  # the scan lists no MIG slices, and the driver overflows


@pytest.mark.parametrize(("value", "expected"), [("GPU-ab12cd34", []), ("GPU-ab12cd35", ["gpu-hidden"])])
def test_a_redacted_report_still_tells_the_cards_uuid_from_another(value, expected):
    pc = with_h100()
    pc.variables["CUDA_VISIBLE_DEVICES"] = value
    findings = diagnose(Redactor(Identity()).data(scan(pc)))
    assert [each.code for each in findings if each.severity == "error"] == expected


@pytest.mark.parametrize("state", ["nvidia-uvm unreadable", "nvidiactl unreadable"])
def test_a_driver_that_is_stuck_gets_a_restart_and_no_new_driver(state):
    pc = with_h100(state)
    from_log = explain("failed call to cuInit: CUDA_ERROR_UNKNOWN: unknown error").findings[0]
    assert findings_of(pc)[0].fixes == from_log.fixes
    step = guided_routes(scan(pc))[0].steps[0]
    assert str(step.instructions[0].text).startswith("Restart the PC")
    assert not step.permanent


def test_a_driver_that_runs_and_lists_no_card_is_updated():
    assert findings_of(with_h100("nvidia0 unreadable"))[0].cause is hardware.CARD_NOT_VISIBLE


def test_a_plan_does_not_offer_to_test_the_python_that_is_there_now(cli):
    findings = json.loads(cli("needs", "--json", "--tensorflow", "2.10", pc=with_h100())[1])["findings"]
    (finding,) = [each for each in findings if each["code"] == "gpu-too-new"]
    assert (finding["commands"], finding["wizard_command"]) == ([], None)
