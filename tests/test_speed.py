"""What the benchmark's figures are said to mean. The timings are scripted."""

import pytest

from tests.fakes.machines import GTX_1080, working_windows
from tests.fakes.tensorflow import SECONDS, behaves, whole_run
from wizard.scan import scan
from wizard.snapshot import Card
from wizard.verify import speed
from wizard.verify.card_limits import mixed_precision_code, peak_gflops
from wizard.verify.runner import verify

RESTING = {"bus_id": "0000:01:00.0", "load": 2, "temperature": 40, "link_width": 16, "widest_link": 16}
SLOW = SECONDS | {"matmul": (0.088, 0.03)}


def timed(script=None, reading=None, **pc_options):
    pc = working_windows(**pc_options)
    pc.cuda["cards"][0] |= {"multiprocessors": 28, "clock_khz": 1_777_000}
    pc.readings = [[RESTING | (reading or {})], [RESTING | {"load": 99} | (reading or {})]]
    pc.run_tensorflow = behaves(script)
    return verify(pc, scan(pc))


def notes(state):
    return " ".join(map(str, speed.notes(state)))


@pytest.mark.parametrize(
    ("capability", "multiprocessors", "megahertz", "published"),
    [("7.5", 68, 1545, 13_450), ("8.6", 82, 1695, 35_580), ("6.1", 20, 1733, 8_873), ("8.0", 108, 1410, 19_490)],
)
def test_the_peak_is_the_published_one(capability, multiprocessors, megahertz, published):
    """An RTX 2080 Ti, an RTX 3090, a GTX 1080 and an A100."""
    card = Card("", capability, multiprocessors=multiprocessors, clock_khz=megahertz * 1000)
    assert peak_gflops(card) == pytest.approx(published, rel=0.002)


def test_the_figures_in_a_beginners_words():
    state = timed()
    assert str(speed.headline(state)) == "Your card trains 13 times faster than your processor"
    assert str(speed.meaning(state)) == "An hour of training like this becomes 5 minutes."
    assert str(speed.rate_text(state.timing("convolution", "cpu"))) == "454 images a second"
    assert str(speed.rate_text(state.timing("matmul", "device"))) == "6,817 GFLOPS"
    assert notes(state).startswith("That is a normal speed")


def test_figures_taken_beside_another_program_are_not_called_normal():
    state = timed(reading={"load": 97})
    assert notes(state).startswith("Another program was using the card")


@pytest.mark.parametrize(
    ("reading", "reason"),
    [
        ({"on_battery": True}, "battery"),
        ({"throttle_reasons": 0x04}, "power limit"),
        ({"throttle_reasons": 0x48}, "too hot"),
        ({"link_width": 1}, "PCIe link"),
        ({"load": 80}, "Another program"),
        ({"link_width": 8, "throttle_reasons": 0x01}, "shows no reason"),
    ],
)
def test_a_card_that_is_far_too_slow_gets_the_reason_that_nvml_shows(reading, reason):
    state = timed(whole_run(seconds=SLOW), reading)
    assert state.to_json()["benchmark"]["speed"] == "far-too-slow"
    assert [reason in str(each) for each in speed.judgement(state)] == [False, True]


def test_a_limit_is_not_mentioned_at_a_normal_speed():
    state = timed(reading={"throttle_reasons": 0x04})
    assert "power" not in notes(state)
    assert state.to_json()["benchmark"]["slow_because"] == ()


def test_with_no_peak_there_is_no_judgement():
    pc = working_windows()
    pc.cuda["cards"][0] |= {"multiprocessors": None}
    pc.run_tensorflow = behaves(whole_run(seconds=SLOW))
    assert speed.judgement(verify(pc, scan(pc))) == []


def test_a_card_that_is_no_faster_is_told_so():
    state = timed(whole_run(seconds=dict.fromkeys(SECONDS, (0.05, 0.06))))
    assert "no faster" in str(speed.headline(state))
    assert speed.meaning(state) is None


def test_mixed_precision_is_timed_apart_and_only_with_tensor_cores():
    state = timed()
    assert "1.6 times faster still" in str(speed.mixed_precision_advice(state))
    assert len(state.to_json()["benchmark"]["timings"]) == 6
    assert state.to_json()["benchmark"]["mixed_precision"]["images_per_second"] > 19_000
    assert timed(card=GTX_1080).mixed is None


@pytest.mark.parametrize(
    ("name", "capability", "release", "words"),
    [
        ("NVIDIA GeForce RTX 2060", "7.5", (2, 10), "set_global_policy"),
        ("Tesla T4", "7.5", (2, 3), "experimental.set_policy"),
        ("Tesla V100", "7.0", (1, 15), None),
        ("NVIDIA GeForce GTX 1660 SUPER", "7.5", (2, 10), None),
        ("NVIDIA GeForce MX450", "7.5", (2, 10), None),
        ("NVIDIA GeForce MX570", "8.6", (2, 10), "set_global_policy"),
        ("Quadro T1000", "7.5", (2, 10), None),
    ],
)
def test_the_line_of_code_fits_the_card_and_the_release(name, capability, release, words):
    code = mixed_precision_code(Card(name, capability), release)
    assert words in code if words else code == ""
