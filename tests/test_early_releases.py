"""A project for TensorFlow 2.0 to 2.3, beside a card that is too new for those."""

import shlex
from dataclasses import replace

import pytest

from tests.advice.test_commands import ubuntu_without_libraries
from tests.fakes.machines import RTX_2070, RTX_3060, RTX_5070, Ubuntu, Windows
from tests.test_tf1_mode import job_for, pc_with, set_up
from wizard.diagnose.rules import diagnose
from wizard.diagnose.situation import situation_of
from wizard.installed_files import EnvironmentSpec
from wizard.plan.advice import advise
from wizard.plan.needs import plan_needs
from wizard.plan.outdated_pins import with_free_companions
from wizard.project import read_project
from wizard.scan import scan
from wizard.scan.disk import Disk
from wizard.scan.project_needs import probe_project
from wizard.setup.flow import project_route
from wizard.ui.wishes import outlook_for, read_wish

PLAIN = "import tensorflow as tf\ntf.keras.layers.Dense(3)\n"
OF_KERAS_1 = "from keras.models import Model\nModel(input=a, output=b)\n"


@pytest.fixture
def project(tmp_path):
    def write(*lines, code=PLAIN):
        (tmp_path / "requirements.txt").write_text("\n".join(lines))
        (tmp_path / "train.py").write_text(code)
        return str(tmp_path)

    return write


def scan_with(card=RTX_3060, system=Windows):
    return scan(pc_with(card, system))


def titles(snapshot, folder, tensorflow=None):
    return [str(route.title) for route in outlook_for(snapshot, read_wish(folder, tensorflow)).routes]


def first_command(folder, installed):
    pc = ubuntu_without_libraries(installed, version="3.7.12", numpy="1.18.5")
    snapshot = replace(scan(pc, pc.python), project=probe_project(Disk(pc), folder))
    return advise(diagnose(snapshot), situation_of(snapshot))[0].advice


@pytest.mark.parametrize("system", [Windows, Ubuntu])
def test_the_window_recommends_the_next_release_on_the_card_and_names_the_pin(project, system):
    first, second = outlook_for(scan_with(system=system), read_wish(project("tensorflow==2.2.0"), None)).routes
    assert [str(first.title), str(second.title)] == ["TensorFlow 2.5, on the card", "TensorFlow 2.2, on the processor"]
    assert "tensorflow==2.2.0" in str(first.summary)


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (["tensorflow==2.2.0"], "from tensorflow.keras.utils import multi_gpu_model"),
        (["tensorflow==2.2.0", "keras==2.3.1"], "from keras.utils import multi_gpu_model"),
        (["tensorflow==2.2.0", "keras-vggface"], PLAIN),
    ],
)
def test_it_does_not_where_the_code_or_a_package_that_has_ended_goes_against_that(project, lines, code):
    assert titles(scan_with(), project(*lines, code=code)) == ["TensorFlow 2.2, on the processor"]


def test_it_does_not_where_the_user_has_named_the_version_or_the_card_suits_neither(project):
    folder = project("tensorflow==2.2.0")
    assert titles(scan_with(), folder, "2.2") == titles(scan_with(RTX_5070), folder)
    assert titles(scan_with(RTX_5070), folder) == ["TensorFlow 2.2, on the processor"]
    assert titles(scan_with(RTX_2070), folder)[0] == "TensorFlow 2.2, on the card"


def test_needs_and_set_up_keep_to_the_pin_and_give_the_command_for_the_card(project):
    folder = project("tensorflow==2.2.0")
    snapshot = scan_with(system=Ubuntu)
    answer = plan_needs(snapshot, read_project(folder))
    assert (answer.plan.tensorflow, answer.alternatives[0].to_json()["leaves_only_pins"]) == ("2.2.0", True)
    _on_processor, offer = map(str, answer.findings[0].fixes)
    assert offer.endswith(f"setup --tensorflow 2.5 --project {shlex.quote(str(folder))}")
    assert offer in map(str, project_route(snapshot, EnvironmentSpec(project=folder)).job.cautions)


def test_check_leads_to_the_nearest_release_with_the_projects_packages(project):
    folder = project("tensorflow==2.2.0")
    advice = first_command(folder, "2.2.0")
    assert advice.commands == (f"tf-gpu-wizard setup --tensorflow 2.5 --project {shlex.quote(str(folder))}",)
    assert "Your project asks for tensorflow==2.2.0" in str(advice.cautions[0])


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("from tensorflow.keras.utils import multi_gpu_model", ["multi_gpu_model"]),
        ("from keras.optimizers import Adam", []),  # 2.5 gets the Keras of 2.4
        ("import tensorflow as tf\ntf.contrib.slim", []),  # which the pinned release lacks too
    ],
)
def test_check_names_the_code_that_works_with_the_pin_and_not_on_the_card(project, code, named):
    cautions = first_command(project("tensorflow==2.2.0", code=code), "2.2.0").cautions
    about_code = [each for each in map(str, cautions) if each.startswith("train.py uses")]
    assert len(about_code) == len(named)
    assert all(name in caution and "TensorFlow 2.5" in caution for name, caution in zip(named, about_code, strict=True))


def test_the_projects_own_environment_leads_there_from_any_folder(project):
    folder = project("tensorflow==2.2.0")
    pc = pc_with()
    snapshot = set_up(pc, job_for(pc, folder))
    first = advise(diagnose(snapshot), situation_of(snapshot))[0]
    assert first.advice.commands == (f"tf-gpu-wizard setup --tensorflow 2.5 --project {shlex.quote(str(folder))}",)


def test_code_with_the_arguments_of_keras_1_gets_tensorflow_1_mode_instead(project):
    folder = project(code=OF_KERAS_1)
    assert titles(scan_with(), folder)[:2] == ["TensorFlow 1 mode, on the card", "TensorFlow 2.1, on the processor"]
    assert first_command(folder, "2.1.0").commands[0].endswith("--tf1-mode")


@pytest.mark.parametrize(
    ("lines", "asked", "taken"),
    [
        (["tensorflow==2.1.0", "tensorflow-probability==0.9.0"], "2.5", ["tensorflow-probability"]),
        (["tensorflow>=2.0", "keras==2.3.1", "tqdm==4.0"], "2.5", ["keras==2.4.3", "tqdm==4.0"]),
        (["tensorflow==2.1.0", "keras"], "2.5", ["keras==2.4.3"]),
        (["tensorflow==2.1.0", "keras==2.3.1"], "2.10", ["keras"]),
        (["tensorflow==2.3.0", "tensorflow-addons==0.13.0"], "2.5", ["tensorflow-addons==0.13.0"]),
        # The author ran this pair, whatever the table says.
        (["tensorflow==2.3.1", "keras==2.3.1"], "2.3", ["keras==2.3.1"]),
    ],
)
def test_a_named_release_frees_the_companions_of_the_projects_own(project, lines, asked, taken):
    needs = read_project(project(*lines), asked)
    release = tuple(map(int, asked.split(".")))
    assert [each.requirement for each in with_free_companions(needs, release).packages] == taken


def test_code_for_the_preview_of_keras_in_that_release_keeps_it(project):
    needs = read_project(project("tensorflow==2.6.0", code="from keras.optimizers import adam_v2"), "2.5")
    assert [each.requirement for each in with_free_companions(needs, (2, 5)).packages] == ["keras"]
