"""After a failed live test there is always a next thing to try, and never one that has been tried."""

from dataclasses import replace

import pytest

from tests.fakes.machines import GTX_1080, RTX_3060, Ubuntu, Windows, working_ubuntu, working_windows
from tests.wsl.windows import gaming_pc
from wizard.diagnose import cures
from wizard.diagnose.codes import RECORDS
from wizard.diagnose.findings import Cause
from wizard.diagnose.situation import situation_of
from wizard.installed_files import HOOK_FILE, EnvironmentSpec, Hook, Settings
from wizard.plan.advice import advise
from wizard.plan.private import private_job
from wizard.plan.remedies import remedy
from wizard.plan.repair import repair_job
from wizard.scan import scan
from wizard.snapshot import Environment, TensorFlow


def failure(code):
    return [Cause(code, "error", "It failed.", "Do this.")()]


def after(snapshot, job):
    """The scan that would follow a private job, with its Python chosen."""
    wheels = job.marker.packages
    made = Environment(
        job.python,
        job.prefix,
        "private",
        base_python=job.python,
        site_packages=(job.site_packages,),
        packages=wheels,
        all_packages=wheels,
        conda_packages={pin.name: pin.version for pin in job.pins if pin.subdir},
        tensorflow=TensorFlow("tensorflow", wheels["tensorflow"], f"{job.site_packages}/tensorflow", True),
        hook=job.hook,
        marker=job.marker,
    )
    others = tuple(each for each in snapshot.environments if each.prefix != job.prefix)
    return replace(snapshot, environments=(*others, made), selected=job.python)


def with_private(pc, **spec):
    snapshot = scan(pc)
    return after(snapshot, private_job(snapshot, EnvironmentSpec(**spec)))


def linux(card=RTX_3060, os="linux"):
    return Ubuntu(os).fit_card(card).install_driver("580.95.05")


def commands_until_no_job(snapshot, findings):
    commands = []
    for _try in range(10):
        offer = remedy(snapshot, findings)
        commands.append(offer.command.removeprefix("tf-gpu-wizard").strip())
        if offer.route.key != "private":
            return commands
        snapshot = after(snapshot, offer.route.job)
    raise AssertionError(commands)


@pytest.mark.parametrize(
    "snapshot",
    [
        scan(working_windows()),
        scan(working_ubuntu()),
        scan(linux()),
        with_private(gaming_pc()),
        with_private(gaming_pc(), tested_libraries=True),
        with_private(linux()),
        with_private(linux(GTX_1080, "wsl")),
    ],
)
def test_no_failure_is_a_dead_end(snapshot):
    for code in RECORDS:
        offer = remedy(snapshot, failure(code))
        assert offer.command.startswith("tf-gpu-wizard"), code
        assert str(offer.button), code
        assert str(offer.why), code


def test_on_linux_each_other_release_is_tried_once_in_a_folder_of_its_own():
    assert commands_until_no_job(with_private(linux()), failure("gpu-compute-failed")) == [
        "setup --dir /home/sam/tf-gpu-2 --recipe linux-2.21",
        "setup --dir /home/sam/tf-gpu-3 --recipe linux-2.15",
        "setup --dir /home/sam/tf-gpu-4 --recipe linux-2.14",
        "",  # the window, for the step-by-step route
    ]


def test_on_windows_the_tested_libraries_come_before_wsl():
    assert commands_until_no_job(with_private(gaming_pc()), failure("gpu-compute-failed")) == [
        r"setup --dir C:\Users\sam\AppData\Local\tf-gpu --tested-libraries",
        "setup --wsl",
    ]


def test_a_refused_allocator_changes_a_private_environment_to_2_21():
    snapshot = replace(with_private(linux(os="wsl"), recipe="linux-2.22"), distribution="Ubuntu")
    offer = remedy(snapshot, failure("gpu-allocator-refused"))
    assert offer.command == "tf-gpu-wizard setup --dir /home/sam/tf-gpu --recipe linux-2.21 --distribution Ubuntu"
    assert "Replace TensorFlow 2.22.0" in str(offer.route.job.changes[0])
    assert "nvidia-nvshmem-cu12" in offer.route.job.removals


def test_a_refused_allocator_leaves_the_users_own_environment_alone():
    job = remedy(scan(working_ubuntu()), failure("gpu-allocator-refused")).route.job
    assert (job.build.name, job.prefix) == ("2.21", "/home/sam/tf-gpu")


def test_a_new_environment_beside_this_one_does_not_take_over_an_older_one():
    snapshot = with_private(working_ubuntu(), recipe="linux-2.14")
    snapshot = replace(snapshot, selected="/home/sam/tf/bin/python")
    assert remedy(snapshot, failure("numpy-incompatible")).route.job.prefix == "/home/sam/tf-gpu-2"


def test_a_driver_that_the_scan_blames_comes_before_any_download():
    offer = remedy(scan(working_ubuntu().install_driver("470.256.02")), failure("no-gpu-visible"))
    assert ([step.key for step in offer.route.steps], offer.route.job) == (["driver"], None)


def test_busy_memory_is_no_reason_to_download_anything():
    offer = remedy(with_private(linux()), failure("gpu-memory"))
    assert (str(offer.button), str(offer.why), offer.route.steps, offer.route.job) == (
        "Test again",
        "Do this.",
        (),
        None,
    )


def test_nothing_is_offered_after_a_pass_or_for_a_missing_card():
    assert remedy(scan(working_windows()), []) is None
    assert remedy(scan(Windows()), failure("no-nvidia-gpu")) is None


@pytest.mark.parametrize(
    ("cure", "words"),
    [
        (Settings(), "memory growth"),
        (Settings(fused_convolution=False), "fused convolution off"),
        (Settings(xla=False), "Keep Keras from compiling"),
        (Settings(card="GPU-1"), "use only GPU-1"),
    ],
)
def test_a_cure_is_saved_by_a_job_that_only_writes_the_hook(cure, words):
    pc = working_ubuntu()
    offer = remedy(scan(pc), [], cure)
    job = offer.route.job
    assert (job.hook, job.pins, job.is_resolved, offer.route.steps) == (Hook(settings=cure), (), True, ())
    assert words in str(job.changes[0])
    assert offer.command.endswith("--save-setting")
    pc.write(f"{job.site_packages}/{HOOK_FILE}", job.hook.line())
    assert remedy(scan(pc), [], cure) is None
    assert repair_job(scan(pc)).hook.settings == cure


def test_a_cure_for_the_systems_python_becomes_a_new_environment():
    pc = linux()
    pc.install_tensorflow(pc.install_python("3.12.3"), "2.22.0")
    assert remedy(scan(pc), [], Settings()).route.job.kind == "private"


def test_a_saved_card_that_has_left_the_pc_is_forgotten():
    snapshot = with_private(linux())
    hook = replace(snapshot.environment.hook, settings=Settings(card="GPU-old"))
    snapshot = replace(
        snapshot,
        cards=(replace(snapshot.cards[0], uuid="GPU-new"),),
        environments=(replace(snapshot.environment, hook=hook),),
    )
    assert remedy(snapshot, failure("no-gpu-visible")).route.job.hook.settings == Settings()


def on_processor(version, project):
    snapshot = with_private(gaming_pc(), tensorflow=version, gpu=False)
    made = snapshot.environment
    marker = replace(made.marker, spec=replace(made.marker.spec, project=project))
    return replace(snapshot, environments=(replace(made, marker=marker),))


@pytest.mark.parametrize("project", [None, "C:\\paper"])
def test_advice_that_leaves_the_release_of_a_projects_environment_says_so(project):
    findings = [Cause("tf-cpu-only", "error", "It failed.", "Do this.", cure=(cures.release(),))()]
    (finding,) = advise(findings, situation_of(on_processor("1.15", project)))
    assert any("chose TensorFlow 1.15 for" in str(each) for each in finding.advice.cautions) == bool(project)


@pytest.mark.parametrize(("project", "option"), [(None, ""), ("C:\\paper", " --project C:\\paper")])
def test_an_environment_for_the_processor_gets_one_for_the_card_in_place_of_a_repair(project, option):
    snapshot = on_processor("2.5", project)
    findings = [Cause("cuda-missing", "error", "It failed.", "Do this.", cure=(cures.libraries(),))()]
    (finding,) = advise(findings, situation_of(snapshot))
    assert finding.advice.commands == (f"tf-gpu-wizard setup --tensorflow 2.5{option}",)
    assert remedy(snapshot, findings) is None
    for_card = private_job(snapshot, EnvironmentSpec(tensorflow="2.5"))
    assert (for_card.gpu, for_card.prefix == snapshot.environment.prefix) == (True, False)
