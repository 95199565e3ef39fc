"""Projects that uv, Poetry, Pipenv or PDM keeps: their own environment, and fixes that the tool leaves in place."""

from dataclasses import replace

import pytest

from tests.advice.test_commands import ubuntu_without_libraries
from tests.fakes.machines import working_ubuntu
from tests.test_surroundings import PROJECT, empty_environment, kernel, warnings
from wizard.diagnose.rules import diagnose
from wizard.diagnose.situation import situation_of
from wizard.explain import explain
from wizard.explain.situation import situation_in_log
from wizard.plan.advice import advise
from wizard.plan.repair import repair_job
from wizard.run.choice import choose_environment
from wizard.scan import scan
from wizard.scan.disk import Disk
from wizard.scan.project_tools import is_workspace_member, lock_tool
from wizard.snapshot import Project

POETRY = "/home/sam/.cache/pypoetry/virtualenvs"
PIPENV = "/home/sam/.local/share/virtualenvs"
DIGEST_OF_PROJECT = "4pWl2SzX"
"""What Poetry 2.5 puts into the name of this folder's environment."""
POETRY_REFUSES = """The current project's supported Python range ({own}) is not compatible with some of the packages:
  - {package} requires Python {needed}, so it will not be installable for Python 3.x
So, because a depends on {asker} which depends on {package}, version solving failed."""
UV_REFUSES = """No solution found when resolving dependencies
Because opencv-python>=4.13.0.90 depends on numpy>=2 and opencv-python==4.12.0.88 depends on numpy>=2,<2.3.0, we can
conclude that opencv-python>=4.12.0.88 depends on numpy>=2. And because your project depends on numpy<2 and
opencv-python>=4.12, we can conclude that your project's requirements are unsatisfiable."""


@pytest.fixture
def pc():
    pc = working_ubuntu()
    pc.write(f"{PROJECT}/pyproject.toml")
    pc.write(f"{PROJECT}/train.py")
    pc.here = PROJECT
    return pc


def first_advised(snapshot):
    return advise(diagnose(snapshot), situation_of(snapshot))[0]


def test_poetrys_environment_is_known_by_the_folders_digest_whatever_its_name(pc):
    empty_environment(pc, f"{POETRY}/paper-Ab3_x9Qz-py3.12")
    assert scan(pc).selected == pc.python
    own = empty_environment(pc, f"{POETRY}/my-model-{DIGEST_OF_PROJECT}-py3.12")
    assert scan(pc).selected == own
    pc.here = pc.home()
    assert choose_environment(pc, f"{PROJECT}/train.py").python == own


def test_pipenvs_environment_is_known_by_the_folder_that_it_names(pc):
    empty_environment(pc, f"{PIPENV}/paper-AAAAAAAA")
    pc.write(f"{PIPENV}/paper-AAAAAAAA/.project", "/home/sam/old/paper")
    assert scan(pc).selected == pc.python
    own = empty_environment(pc, f"{PIPENV}/paper-BBBBBBBB")
    pc.write(f"{PIPENV}/paper-BBBBBBBB/.project", PROJECT)
    assert scan(pc).selected == own
    assert lock_tool(Disk(pc), PROJECT, f"{PIPENV}/paper-BBBBBBBB") == "pipenv"
    assert situation_of(scan(pc, own)).tool != "pipenv"  # outside the project, its commands would make another


def test_a_download_with_its_own_lock_file_is_no_member_of_a_workspace(pc):
    pc.write("/home/sam/work/uv.lock")
    assert is_workspace_member(Disk(pc), PROJECT, "/home/sam/work/.venv")
    pc.write(f"{PROJECT}/uv.lock")
    assert not is_workspace_member(Disk(pc), PROJECT, "/home/sam/work/.venv")


@pytest.mark.parametrize(
    ("sign", "member", "command"),
    [("uv.lock", "", "uv add"), ("uv.lock", "/packages/model", "uv add"), (".pdm-python", "", "pdm add")],
)
def test_the_fix_is_the_tools_own_and_no_repair_is_offered(pc, sign, member, command):
    python = empty_environment(pc, f"{PROJECT}/.venv")
    pc.install_tensorflow(python, "2.17.1", numpy="2.2.6").install_cuda_wheels(python)
    pc.write(f"{PROJECT}/{sign}")
    scanned = scan(pc, python)
    environment = replace(scanned.environment, packages=scanned.environment.packages.copy())
    environment.packages.pop("pip", None)
    pc.write(f"{PROJECT}{member}/pyproject.toml")
    place = (Disk(pc), PROJECT + member, environment.prefix)
    project = Project(PROJECT + member, tool=lock_tool(*place), is_workspace_member=is_workspace_member(*place))
    snapshot = replace(scanned, environments=(environment,), project=project)
    advice = first_advised(snapshot).advice
    assert advice.commands[0].startswith(command)
    assert not advice.wizard_command
    assert "will take these packages back" in str(repair_job(snapshot).cautions[-1])


def test_a_listed_tensorflow_cpu_makes_way_for_the_one_that_uses_the_card():
    pc = ubuntu_without_libraries(None)
    snapshot = replace(scan(pc, pc.python), project=Project(pc.home(), package="tensorflow-cpu"))
    findings = advise(diagnose(snapshot), replace(situation_of(snapshot), tool="poetry"))
    removal, addition, *_rest = findings[0].advice.commands
    assert removal == "poetry remove tensorflow-cpu"
    assert addition.startswith('poetry add "tensorflow[and-cuda]==')


@pytest.mark.parametrize(
    ("own", "package", "needed", "asker", "result"),
    [
        (">=3.12,<3.14", "tensorflow-io-gcs-filesystem", "<3.13,>=3.7", "tensorflow-cpu (2.15.1)", ">=3.9,<3.12"),
        (">=3.10", "tensorflow-io-gcs-filesystem", "<3.13,>=3.7", "tensorflow (2.15.1)", ">=3.10,<3.12"),
        (">=3.7,<3.13", "tensorflow-text", ">=3.9", "b (1.0)", ">=3.9,<3.13"),
        (">=3.9", "tensorflow-text", "<4,>=3.9", "b (1.0)", ">=3.9,<4"),
        (">=3.8,<4.0", "tensorflow-text", ">=3.8.1", "b (1.0)", ">=3.8.1,<4.0"),
    ],
)
def test_poetrys_range_suits_all_at_once(own, package, needed, asker, result):
    log = POETRY_REFUSES.format(own=own, package=package, needed=needed, asker=asker)
    assert f'"{result}"' in str(explain(log).findings[0].fixes[0])


def test_a_package_that_has_moved_on_to_numpy_2_is_stepped_back_too():
    explanation = explain(UV_REFUSES)
    first = advise(explanation.findings, situation_in_log(explanation))[0]
    assert first.advice.commands == ('uv add "numpy<2" "opencv-python<4.12.0.88"',)


def test_the_environments_own_kernel_comes_before_the_users(pc):
    kernel(pc, "python3", "/usr/bin/python3")
    pc.pip_install(pc.python, jupyter_core="5.7.2")
    assert [each.code for each in warnings(pc)] == ["other-python"]
    pc.write("/home/sam/tf/share/jupyter/kernels/python3/kernel.json", '{"argv": ["python"]}')
    assert warnings(pc) == []


def test_earlier_versions_that_are_ruled_out_too_are_not_advised():
    log = "No solution found when resolving\nBecause jax<=0.7.0 depends on numpy>=2 and you require numpy<2"
    assert not [each for each in explain(log).findings if "earlier" in str(each.fixes[0])]
