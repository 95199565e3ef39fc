"""A project whose code chooses its card, as it did on its author's server, or needs an edit."""

import pytest

from tests.test_tf1_mode import job_for, pc_with
from wizard.project import read_project
from wizard.setup.environment_files import lacking_files

SET = 'os.environ["CUDA_VISIBLE_DEVICES"]'


@pytest.fixture
def project(tmp_path):
    def write(code):
        (tmp_path / "train.py").write_text(f"import os, tensorflow\n{code}\n")
        return str(tmp_path)

    return write


@pytest.mark.parametrize(
    ("code", "number", "hides"),
    [
        (f'{SET} = "1"', 2, None),
        (f"def main(args):\n    {SET}=str(args.gpu)", 3, None),
        ("os.environ.setdefault('CUDA_VISIBLE_DEVICES', '2,3')", 2, None),
        (f'{SET} = "0,1"', None, None),
        (f'# {SET} = "1"\n"""\n{SET} = ""\n"""', None, None),
        (f'if {SET} == "1": pass', None, None),
        (f'{SET} = "-1"  # no card', None, 2),
        (f"{SET} = ''", None, 2),
        (f'if args.cpu:\n    {SET} = "-1"', None, None),
        (f'{SET} = ""\n{SET} = "0"', None, None),
    ],
)
def test_the_lines_that_choose_or_hide_a_card_are_found(project, code, number, hides):
    needs = read_project(project(code))
    assert [place and place.line for place in (needs.card_number, needs.hides_card)] == [number, hides]


@pytest.mark.parametrize("gpu", [True, False])
def test_an_environment_for_the_card_replaces_the_number_and_its_plan_says_so(project, gpu):
    pc = pc_with()
    job = job_for(pc, project(f'{SET} = "1"'), gpu=gpu)
    said = "Use your card when the code asks for one that this PC does not have (train.py, line 2)"
    assert (said in map(str, job.changes)) == gpu
    assert any(path.endswith("card_number.pth") for path in lacking_files(pc, job)) == gpu


def test_a_line_that_hides_the_card_is_named_and_left_to_do_so(project):
    job = job_for(pc_with(), project(f'{SET} = "-1"'))
    assert any(str(each).startswith("train.py, line 2 hides the card") for each in job.cautions)
    assert not job.replaces_absent_card


@pytest.mark.parametrize(
    ("code", "is_other"),
    [
        ('os.environ["KERAS_BACKEND"] = "jax"', True),
        ("os.environ['KERAS_BACKEND']='tensorflow'  # or 'jax'", False),
        ('# os.environ["KERAS_BACKEND"] = "torch"', False),
    ],
)
def test_the_plan_names_the_line_that_takes_keras_off_tensorflow(project, code, is_other):
    cautions = map(str, job_for(pc_with(), project(code)).cautions)
    assert any(each.startswith("train.py, line 2 sets KERAS_BACKEND") for each in cautions) == is_other


@pytest.mark.parametrize(("metric", "is_said"), [("accuracy", True), ("acc", False)])
def test_the_plan_names_a_history_key_that_would_fail_after_the_training(project, metric, is_said):
    code = f"model.compile(metrics=['{metric}'])\nprint(result.history['val_acc'])"
    cautions = map(str, job_for(pc_with(), project(code)).cautions)
    assert any(each.startswith("train.py, line 3 reads history") for each in cautions) == is_said
