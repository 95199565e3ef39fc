"""The choice of Python, the verdict and the causes, on made-up PCs and made-up measurements."""

from dataclasses import replace

import pytest

from tests.fakes.h100 import with_h100
from tests.fakes.machines import Ubuntu, working_ubuntu, working_windows
from wizard.catalog.builds import newest_release
from wizard.diagnose.situation import situation_of
from wizard.errors import InputError
from wizard.plan.advice import advise
from wizard.run.choice import choose_environment
from wizard.run.history import MOST_POINTS, History, Loads, Point
from wizard.run.other_packages import package_finding
from wizard.run.reports import Usage
from wizard.run.runner import Outcome
from wizard.run.transcript import Transcript
from wizard.run.trouble import find_trouble
from wizard.run.verdict import CardLoad, figures, judge
from wizard.scan import scan
from wizard.snapshot import Project, ProjectLimit, ProjectPin
from wizard.versions import show

CARD = ["0000:01:00.0"]
TRAINED = {"listed": 1, "opened": CARD, "peak": 1 << 30, "current": 0, "final": True}
OLD_RELEASE = {"opened": CARD, "final": True}
NO_CARD = {"listed": 0, "final": True}


def usage_of(*reports):
    usage = Usage()
    usage.take({"pid": 1, "sought": True})
    for report in reports:
        usage.take({"pid": 1, "imported": True} | report)
    return usage


def load_of(before=(), during=()):
    load = CardLoad(Loads(), Loads())
    for loads, readings in ((load.before, before), (load.during, during)):
        for reading in readings:
            loads.add(reading)
    return load


def trouble_of(pc, usage, exit_code=1, output="", out_of_ram=False):
    outcome = Outcome(exit_code, False, usage, judge(usage, load_of(), exit_code), (), output, out_of_ram)
    return find_trouble(outcome, scan(pc))


def codes_of(trouble):
    return [each.code for each in trouble.findings]


def test_the_named_python_then_the_projects_own_then_the_scans_choice():
    pc = working_ubuntu()
    usual = scan(pc).selected
    home = pc.home()
    for prefix in ("deep/cats/.venv", "deep/cats/tf-env", "deep/.venv"):
        pc.make_venv(f"{home}/{prefix}", "/usr/bin/python3", "3.12.3")
    own = f"{home}/deep/cats/tf-env/bin/python"
    pc.install_tensorflow(own, "2.15.0")
    for name in ("cats/.git/HEAD", "cats/src/train.py", "dogs/.git/HEAD", "dogs/train.py"):
        pc.write(f"{home}/deep/{name}")
    pc.start_driver_query = None  # asking the driver would delay the start
    assert choose_environment(pc, "deep/cats/src/train.py").python == own
    assert choose_environment(pc, "deep/cats/src/train.py", usual=usual).python == own
    assert choose_environment(pc, "deep/cats/src/train.py", named=usual).python == usual
    assert choose_environment(pc, "deep/dogs/train.py").python == usual


def test_with_no_python_it_says_how_to_get_one():
    with pytest.raises(InputError, match="tf-gpu-wizard setup"):
        choose_environment(Ubuntu(), "train.py")


@pytest.mark.parametrize(
    ("report", "before", "during", "kind"),
    [
        (TRAINED, [], [], "used"),
        (TRAINED, [0], [0] * 60 + [95] * 60, "used"),
        (TRAINED, [0], [5] * 20, "used"),  # too short to judge
        (TRAINED, [0], [2, 0, 11, 4, 90] * 30, "waiting"),
        (TRAINED | {"peak": 1280}, [0], [99] * 100, "unused"),  # a game, started meanwhile
        (OLD_RELEASE, [1], [80] * 50, "used"),
        (OLD_RELEASE, [70], [80] * 50, "unknown"),
        (OLD_RELEASE, [1], [], "unknown"),
        ({"final": True}, [0], [99] * 100, "not-started"),
        ({"unreadable": True}, [], [], "unknown"),
    ],
)
def test_use_is_claimed_only_on_a_measurement(report, before, during, kind):
    assert judge(usage_of(report), load_of(before, during), 0).kind == kind


def test_no_report_and_an_import_that_failed_late():
    assert judge(Usage(), load_of(), 0).kind == "unknown"
    assert judge(usage_of({}, {"imported": False}), load_of(), 1).kind == "not-loaded"


def test_the_figures_say_when_the_load_is_shared():
    lines = list(map(str, figures(usage_of(TRAINED), load_of([60], [80, 100]))))
    assert lines[:2] == [
        "TensorFlow's peak memory on the card: 1.0 GiB",
        "The card's load: 90% on average, 100% at most",
    ]
    assert "Another program" in lines[2]


def test_a_silent_lack_of_the_card_is_explained_by_the_scan():
    assert codes_of(trouble_of(working_windows("2.13.0"), usage_of(NO_CARD), 0))[0] == "tf-cpu-only"
    assert codes_of(trouble_of(working_windows(), usage_of(NO_CARD), 0)) == ["no-gpu-visible"]


@pytest.mark.parametrize(("value", "said"), [("-1", "CUDA_VISIBLE_DEVICES=-1"), ("2,3", "asked for card 2,3")])
def test_a_card_that_the_program_hid_is_no_fault_of_the_pc(value, said):
    trouble = trouble_of(working_windows(), usage_of(NO_CARD | {"visible_devices": value}), 0)
    assert (trouble.findings, said in str(trouble.note)) == ((), True)


def test_a_program_that_names_another_pcs_card():
    usage = usage_of(NO_CARD | {"visible_devices": "GPU-00000000"})
    assert "CUDA_VISIBLE_DEVICES=GPU-00000000" in str(trouble_of(with_h100(), usage, 0).note)


def test_the_scan_settles_what_the_output_leaves_open():
    pc = working_windows()
    pc.pip_install(scan(pc).selected, numpy="2.1.0")
    assert codes_of(trouble_of(pc, usage_of(), 0xC0000005)) == ["numpy-incompatible"]


def test_the_programs_own_error_is_not_blamed_on_the_set_up():
    trouble = trouble_of(working_windows("2.13.0"), usage_of(TRAINED), output="KeyError: 'label'")
    assert (trouble.findings, "not a set-up problem" in str(trouble.note)) == ((), True)


@pytest.mark.parametrize(
    ("error", "pins", "expected"),
    [
        ("ModuleNotFoundError: No module named 'cv2'", {}, ("package-missing", "error", "opencv-python")),
        (
            "ModuleNotFoundError: No module named 'rare_one'",
            {"rare-one": "==2"},
            ("package-missing", "error", "one==2"),
        ),
        ("ModuleNotFoundError: No module named 'rare_one'", {}, None),
        ("ModuleNotFoundError: No module named 'scipy.gone'", {"scipy": "==1.1"}, ("project-mismatch", "error", "/p")),
        ("TypeError: load() missing 1 required argument", {"scipy": "==1.1"}, ("project-mismatch", "warning", "/p")),
        ("TypeError: load() missing 1 required argument", {"scipy": ">=1.1"}, None),
        ("AttributeError: module 'scipy.misc' has no attribute 'imread'", {}, ("project-mismatch", "error", "/p")),
        ("ImportError: cannot import name 'simps' from 'scipy.integrate'", {}, ("project-mismatch", "error", "/p")),
        ("AttributeError: module 'scipy.misc' has no attribute 'imraed'", {}, None),
        ("KeyError: 'label'", {"scipy": "==1.1"}, None),
    ],
)
def test_a_missing_or_unmet_package_leads_to_its_fix(error, pins, expected):
    pc = working_ubuntu()
    pc.pip_install(scan(pc).selected, scipy="1.15.0")
    project = Project("/p", pins=tuple(ProjectPin(*pin, "requirements.txt") for pin in pins.items()))
    snapshot = replace(scan(pc), project=project)
    usage = usage_of(TRAINED)
    outcome = Outcome(1, False, usage, judge(usage, load_of(), 1), (), error, False)
    findings = advise(find_trouble(outcome, snapshot).findings, situation_of(snapshot))
    assert [(each.code, each.severity) for each in findings] == ([expected[:2]] if expected else [])
    assert all(expected[2] in each.advice.wizard_command for each in findings)


def test_a_release_later_than_the_tables_meets_what_the_newest_meets():
    pc = working_ubuntu()
    pc.install_tensorflow(scan(pc).selected, "2.99.0")
    limit = ProjectLimit("keras.ops", "train.py", 1, (show(newest_release()),), is_used=True)
    snapshot = replace(scan(pc), project=Project("/p", limits=(limit,)))
    assert package_finding("ModuleNotFoundError: No module named 'cv2'", snapshot).code == "package-missing"


@pytest.mark.parametrize(
    ("exit_code", "output", "out_of_ram", "severity"),
    [
        (-9, "", True, "error"),
        (-9, "", False, "warning"),
        (1, "numpy._core._exceptions._ArrayMemoryError: Unable to allocate 74.5 GiB", False, "error"),
        (-6, "terminate called after throwing an instance of 'std::bad_alloc'", False, "error"),
    ],
)
def test_a_lack_of_ram_is_told_from_a_full_card(exit_code, output, out_of_ram, severity):
    trouble = trouble_of(working_ubuntu(), usage_of(TRAINED), exit_code, output, out_of_ram)
    assert [(each.code, each.severity) for each in trouble.findings] == [("ram-exhausted", severity)]


def test_a_long_history_stays_small_and_keeps_its_peak():
    history = History()
    for tick in range(40_000):
        history.add(Point(tick / 4, 100 * (tick % 2), None, 999 if tick == 7777 else 1))
    assert MOST_POINTS / 2 <= len(history.points) < MOST_POINTS
    assert max(each.tensorflow_memory for each in history.points) == 999
    assert history.points[-1].load == pytest.approx(50, abs=1)
    assert history.points[-1].seconds > 9900


def test_a_transcript_keeps_its_start_and_its_end():
    transcript = Transcript()
    for piece in (b"first\n", *[b"x" * 50_000] * 100, b"\nlast"):
        transcript.add(piece)
    text = transcript.text()
    assert (text[:5], text[-4:], len(text) < 1 << 20) == ("first", "last", True)
