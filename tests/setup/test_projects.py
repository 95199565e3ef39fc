"""A project's environment, added packages and lock files, with the real uv on a mirror of tiny packages."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fakes.lab import PYTHON, tree, use_recipe
from tests.setup.projects import IN_TIME, TOO_LATE, installed, offer, offer_build_tools, set_up, unlisted
from wizard.installed_files import MARKER, EnvironmentSpec, Marker
from wizard.plan.classroom import USUAL_PC
from wizard.setup import project_look_up
from wizard.setup.flow import Phase, SetupFlow, new_environment
from wizard.setup.offline import require_present
from wizard.setup.problem import Problem, Wanted
from wizard.setup.project_download import spec_for_project_folder
from wizard.setup.quirks import overrides_for, twin_keras, unstated_limits, with_undeclared

BACKEND = """
import pathlib
pathlib.Path({ran!r}).touch()
def build_wheel(folder, config_settings=None, metadata_directory=None):
    pathlib.Path(folder, {file!r}).write_bytes({content!r})
    return {file!r}
"""


@pytest.mark.usefixtures("project")
def test_a_named_patch_is_the_one_that_is_installed_and_it_stays(lab, wizard):
    wizard("setup", "--tensorflow", "2.15.0", "--no-extras", "--yes")
    prefix = lab.prefix.with_name("tf-gpu-2.15")
    assert installed(prefix)["tensorflow"] == "2.15.0"
    _status, said = wizard("setup", "--tensorflow", "2.15", "--no-extras", "--dry-run")
    assert str(prefix) in said
    assert "2.15.1" not in said


def test_a_project_gets_its_patch_and_the_packages_of_that_time_and_undo_is_exact(lab, wizard, project):
    offer(lab, "newcomer", "2.0", TOO_LATE, ["helper>=2"])
    offer(lab, "helper", "1.0")
    offer(lab, "helper", "2.0", "2025-05-01")
    offer(lab, "helper", "3.0", "2026-05-01")
    folder = project("newcomer==2.0", code="import tensorflow, tqdm")
    before, project_before = lab.files(), tree(folder)
    status, said = set_up(wizard, folder)
    assert status == 0, said
    found = installed(lab.prefix)
    assert [found[name] for name in ("tensorflow", "tqdm", "newcomer", "helper")] == ["2.15.0", "4.0", "2.0", "2.0"]
    assert "Imported without error: tensorflow, tqdm" in said
    assert Marker.read((lab.prefix / MARKER).read_text()).spec.project == str(folder)
    (shortcut,) = Path(lab.menu_folder()).iterdir()
    assert f"Path={folder}\n" in shortcut.read_text()
    assert tree(folder) == project_before

    lab.mirror.requests.clear()
    status, said = wizard("setup", "--dir", lab.prefix, "--no-extras", "--yes")
    assert (status, installed(lab.prefix), lab.mirror.requests) == (0, found, []), said
    assert wizard("undo", "--yes")[0] == 0
    assert lab.files() == before


def test_what_cannot_be_followed_is_said_before_anything_changes(lab, wizard, project, monkeypatch):
    offer(lab, "numpy", "1.20.0")
    offer(lab, "fussy", "1.0", "2020-01-01")
    offer(lab, "fussy", "2.0", "2022-01-01", ["numpy>=2"])
    elsewhere = ("--extra-index-url https://extra.invalid/simple", "tool @ git+https://code.invalid/tool")
    folder = project("numpy==1.20.0", "no-such-thing", "fussy", *elsewhere)
    before = lab.files()
    status, said = set_up(wizard, folder, "--dry-run")
    assert (status, lab.mirror.requests) == (0, [])
    assert "https://extra.invalid/simple" in said
    assert "pip install git+https://code.invalid/tool" in said
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\nn\n"))
    status, said = wizard("setup", "--project", folder, "--no-extras")
    assert (status, lab.files()) == (2, before)
    assert "line 2 asks for numpy==1.20.0, but the wizard takes 1.26.4. tensorflow==2.15.0 needs numpy>=1.23,<2" in said
    assert "no-such-thing is left out" in said
    assert "fussy 1.0 is over a year older" in said


def test_a_conflict_names_both_packages_and_a_way_out(lab, wizard, project):
    offer(lab, "picky", "1.0", requires=["tqdm>=5"])
    status, said = set_up(wizard, project("picky==1.0", "tqdm==4.0"))
    assert status == 2
    assert "picky==1.0 (requirements.txt, line 2) and tqdm==4.0 (requirements.txt, line 3) cannot be" in said
    assert "picky needs tqdm>=5." in said
    assert "Remove the version from one" in said
    assert not lab.prefix.exists()


def test_a_frozen_lists_conflicts_and_unused_sources_do_not_stop_set_up(lab, wizard, project):
    offer(lab, "picky", "1.0", requires=["tqdm>=5"])
    others = [offer(lab, f"other{number}", "1.0").name + "==1.0" for number in range(25)]
    offer_build_tools(lab)
    unlisted(lab, lab.mirror.add_source("tensorflow", "unused", "1.0", {"setup.py": "raise SystemExit(1)"}))
    status, said = set_up(wizard, project("picky==1.0", "tqdm==4.0", "unused==1.0", *others, code="import picky"))
    assert status == 0, said
    assert "they are not ready-made: unused" in said
    assert "line 3 asks for tqdm==4.0, but the wizard takes 5.0. picky needs tqdm>=5." in said


def test_an_imported_package_whose_pin_gives_way_gets_the_nearest_version(lab, wizard, project):
    for version, needs in (
        ("1.0", "numpy<1"),
        ("1.1", "numpy<1"),
        ("1.2", "numpy"),
        ("1.2.1", "numpy"),
        ("2", "numpy"),
    ):
        offer(lab, "dated", version, requires=[needs])
    status, said = set_up(wizard, project("dated==1.0", code="import dated"))
    assert (status, installed(lab.prefix)["dated"]) == (0, "1.2.1"), said


def test_an_imported_pin_with_no_file_gets_a_later_version_sooner_than_an_earlier_one(lab, wizard, project):
    offer(lab, "stars", "0.0.0", "2022-01-01")
    offer(lab, "stars", "0.5", TOO_LATE)
    status, said = set_up(wizard, project("stars==0.2", code="import stars"))
    assert (status, installed(lab.prefix)["stars"]) == (0, "0.5"), said


def test_the_code_holds_a_package_back_and_one_that_was_only_inferred_is_left_out(lab, wizard, project):
    offer(lab, "networkx", "2.8", "2021-01-01")
    offer(lab, "networkx", "3.0", "2022-01-01")
    offer(lab, "seaborn", "1.0", requires=["numpy<1"])
    _status, said = set_up(wizard, project(code="import seaborn, networkx as nx\nnx.from_numpy_matrix(edges)"))
    assert installed(lab.prefix)["networkx"] == "2.8"
    assert ("seaborn is left out" in said, "over a year older" in said) == (True, False)


def test_the_projects_own_package_can_be_imported_from_anywhere_and_none_of_it_has_run(lab, wizard, project):
    folder = project()
    marks_its_run = "import pathlib; pathlib.Path(__file__ + '.ran').touch()"
    files = {"setup.py": marks_its_run, "net/__init__.py": marks_its_run, "stray.py": "", "demo/a.py": "import net"}
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    before = tree(folder)
    status, said = set_up(wizard, folder)
    assert (status, tree(folder)) == (0, before), said
    assert f"own package from {folder / 'net'}" in said
    python = [lab.prefix / "bin/python", "-I", "-c"]
    statuses = [subprocess.run([*python, f"import {name}"], check=False).returncode for name in ("net", "stray")]
    assert statuses == [0, 1]


def test_a_script_in_a_subfolder_imports_the_modules_at_the_top(lab, wizard, project):
    folder = project()
    for name, text in {"net/model.py": "SIZE = 3", "tools/a.py": "from net.model import SIZE; print(SIZE)"}.items():
        (folder / name).parent.mkdir()
        (folder / name).write_text(text)
    assert "own modules: net" in set_up(wizard, folder)[1]
    assert subprocess.check_output([lab.prefix / "bin/python", folder / "tools/a.py"], text=True) == "3\n"


def test_a_packages_module_that_is_imported_by_its_bare_name_stays_in_its_package(lab, wizard, project):
    folder = project(code="import net; print(net.model.__name__, net.model.SIZE)")
    (folder / "net").mkdir()
    for name, text in {"__init__": "import model", "model": "from .size import SIZE", "size": "SIZE = 3"}.items():
        (folder / f"net/{name}.py").write_text(text)
    set_up(wizard, folder)
    assert subprocess.check_output([lab.prefix / "bin/python", folder / "train.py"], text=True) == "net.model 3\n"


@pytest.mark.parametrize("draws", [True, False])
def test_a_project_that_draws_gets_graphvizs_libraries_without_the_package(lab, wizard, project, monkeypatch, draws):
    files = {"pygraphviz/__init__.py": "", "pygraphviz.libs/libgvc-1.so": "library"}
    lab.mirror.add_wheel("extras", "pygraphviz", "2.0.4", files)
    use_recipe(lab.supply_from(lab.mirror), monkeypatch.setattr)
    offer(lab, "pydot", "1.4")
    _status, said = set_up(wizard, project(code="from tensorflow.keras.utils import plot_model" if draws else ""))
    site = lab.prefix / f"lib/python{PYTHON}/site-packages"
    assert ("Add Graphviz" in said, (site / "pygraphviz.libs/libgvc-1.so").exists()) == (draws, draws), said
    assert not (site / "pygraphviz").exists()


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="lib2to3 is gone")
def test_python_2_code_runs_in_the_environment_and_the_project_is_unchanged(lab, wizard, project):
    folder = project(code="import tensorflow\nprint 7 / 2\n")
    before = tree(folder)
    status, said = set_up(wizard, folder)
    assert (status, f"Python 2 code in {folder}" in said) == (0, True), said
    done = subprocess.run([lab.prefix / "bin/python", folder / "train.py"], capture_output=True, text=True, check=False)
    assert (done.stdout, "as Python 2 would" in done.stderr, tree(folder)) == ("3\n", True, before)


def test_python_2_in_a_module_of_another_folder_holds_for_the_whole_program(lab, wizard, project):
    folder = project(code="import tensorflow\nimport old\nprint(7 / 2)\n")
    (folder / "tools").mkdir()
    (folder / "tools/old.py").write_text("print 'old'\n")
    assert set_up(wizard, folder)[0] == 0
    done = subprocess.run([lab.prefix / "bin/python", folder / "train.py"], capture_output=True, text=True, check=False)
    assert done.stdout == "old\n3\n"


def test_the_plan_warns_of_colab_and_a_package_that_was_left_out_gets_no_command_to_add_it(wizard, project):
    status, said = set_up(wizard, project(code="import seaborn\nfrom google.colab import drive"))
    assert (status, "import seaborn fails" in said, " PACKAGE" in said) == (1, True, False), said
    assert "train.py, line 2 imports google.colab, which exists only on" in said


@pytest.mark.parametrize(("listed", "is_project"), [("tensorflow==2.15.0\ntqdm", True), ("tqdm", False)])
def test_a_folders_requirements_count_only_if_they_name_tensorflow(lab, wizard, listed, is_project):
    Path(lab.home(), "requirements.txt").write_text(listed)
    status, said = wizard("setup", "--tensorflow", "2.15", "--with-requirements", "--dry-run")
    assert (status, "tqdm" in said) == (0, is_project), said


def test_a_mirror_without_days_gets_the_known_limits_and_a_failing_import_is_reported(lab, wizard, project):
    offer(lab, "tensorflow-probability", "0.23.0")
    offer(lab, "tensorflow-probability", "0.25.0")
    offer(lab, "crasher", "1.0", code="import os; os._exit(3)")
    offer(lab, "needy", "1.0", code="import absent")
    lab.mirror.days = None
    status, said = set_up(wizard, project("crasher", "needy", code="import crasher, needy, tensorflow_probability"))
    assert status == 1, said
    assert "does not say when its files were published" in said
    assert installed(lab.prefix)["tensorflow_probability"] == "0.23.0"
    assert "import crasher fails: Python stopped with status 3." in said
    assert "import needy fails: ModuleNotFoundError: No module named 'absent'" in said
    assert "import tensorflow_probability fails" not in said


def test_a_source_is_built_only_after_consent_and_never_with_a_compiler(lab, wizard, project, monkeypatch):
    offer_build_tools(lab)
    wheel = lab.mirror.add_wheel("tensorflow", "plain", "1.0", {"plain.py": ""})
    lab.mirror.pins.remove(wheel)
    content = (lab.mirror.folder / wheel.file).read_bytes()
    ran = lab.folder / "ran"
    files = {
        "plain.egg-info/requires.txt": "tqdm\n\n[docs]\nsphinx\n",
        "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
        "backend.py": BACKEND.format(ran=str(ran), file=wheel.file, content=content),
    }
    unlisted(lab, lab.mirror.add_source("tensorflow", "plain", "1.0", files))
    unlisted(lab, lab.mirror.add_source("tensorflow", "compiled", "1.0", {"fast.c": ""}))
    offer(lab, "setuptools", "41.0.1", "2019-04-22")  # it fails to import from Python 3.9 on
    folder = project("plain", "compiled", "setuptools==41.0.1")
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\nn\n"))
    said = wizard("setup", "--project", folder, "--no-extras")[1]
    assert "runs their own install scripts: plain 1.0\n" in said
    assert "compiled is left out" in said
    assert "python -m pip install compiled\n" in said
    assert "asks for setuptools==41.0.1, but the wizard takes 70.0" in said
    assert not ran.exists()
    status, said = set_up(wizard, folder)
    assert status == 0, said
    assert (installed(lab.prefix)["plain"], installed(lab.prefix)["tqdm"]) == ("1.0", "4.0")
    status, said = wizard("add", "--python", lab.prefix, "compiled", "--yes")
    assert (status, "python -m pip install compiled" in said) == (2, True), said


def test_a_later_wheel_that_does_not_fit_gives_way_to_the_source_of_the_day(lab, wizard, project, monkeypatch):
    offer_build_tools(lab)
    offer(lab, "films", "0.1", "2017-01-01")
    unlisted(lab, lab.mirror.add_source("tensorflow", "films", "1.0", {"films.py": ""}), "2020-01-01")
    offer(lab, "films", "2.0", TOO_LATE, ["numpy>=2"])
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\nn\n"))
    said = wizard("setup", "--project", project("films"), "--no-extras")[1]
    assert "runs their own install scripts: films 1.0\n" in said


def test_a_package_takes_a_later_version_sooner_than_fall_far_back(lab, wizard, project):
    offer(lab, "tracker", "0.4", "2017-01-01")
    offer(lab, "tracker", "0.10", "2022-01-01", ["numpy<1"])
    offer(lab, "tracker", "0.12", TOO_LATE)
    status, said = set_up(wizard, project("tracker"))
    assert (status, installed(lab.prefix)["tracker"]) == (0, "0.12"), said


def test_a_source_whose_wheel_uv_would_refuse_is_passed_over(lab, wizard, project, monkeypatch):
    offer_build_tools(lab)
    for version, extra in (("0.17", "tqdm"), ("0.18", "tqdm>=3.")):
        files = {"games.egg-info/requires.txt": f"[all]\n{extra}\n"}
        unlisted(lab, lab.mirror.add_source("tensorflow", "games", version, files))
    for line in ("games", "games==0.18"):
        monkeypatch.setattr(sys, "stdin", io.StringIO("y\nn\n"))
        assert "install scripts: games 0.17\n" in wizard("setup", "--project", project(line), "--no-extras")[1]


def test_a_package_that_has_only_sources_takes_a_later_one_sooner_than_be_left_out(lab, wizard, project, monkeypatch):
    offer_build_tools(lab)
    for version, needs, day in (("0.17", "numpy<1", IN_TIME), ("0.22", "", "2024-09-01"), ("0.26", "", TOO_LATE)):
        unlisted(
            lab, lab.mirror.add_source("tensorflow", "games", version, {"games.egg-info/requires.txt": needs}), day
        )
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\nn\n"))
    assert "install scripts: games 0.22\n" in wizard("setup", "--project", project("games"), "--no-extras")[1]


@pytest.mark.parametrize(
    ("more", "is_built"), [("", True), (", description='A compiler'", True), (", ext_modules=[fast]", False)]
)
def test_c_files_that_are_only_data_need_no_compiler(lab, wizard, project, monkeypatch, more, is_built):
    offer_build_tools(lab)
    files = {"setup.py": f"setup(packages=['maths']{more})", "maths/template.c": ""}
    unlisted(lab, lab.mirror.add_source("tensorflow", "maths", "1.0", files))
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\nn\n"))
    said = wizard("setup", "--project", project("maths"), "--no-extras")[1]
    assert ("install scripts: maths 1.0" in said, "maths is left out" in said) == (is_built, not is_built)


def test_a_source_whose_c_code_is_known_to_be_optional_is_planned(lab, wizard, project):
    offer_build_tools(lab)
    files = {"setup.py": "raise SystemExit('ext_modules')", "fast.c": ""}
    for name in ("distance", "other"):
        unlisted(lab, lab.mirror.add_source("tensorflow", name, "1.0", files))
    said = set_up(wizard, project("distance", "other"))[1]
    assert ("install scripts: distance 1.0\n" in said, "other is left out. The package index" in said) == (True, True)


def test_packages_are_added_within_the_limits_and_can_be_taken_back(lab, wizard, project):
    offer(lab, "setuptools", "90.0")
    offer(lab, "modern", "1.0", requires=["numpy>=2"])
    offer(lab, "numpy", "2.2.6")
    assert set_up(wizard, project())[0] == 0
    subprocess.run([lab.prefix / "bin/python", "-c", ""], env=lab.variables, check=True)  # leaves bytecode
    before = tree(lab.prefix)

    def add(*packages):
        return wizard("add", "--python", lab.prefix, "--yes", *packages)

    for package, reason in {
        "modern==1.0": "tensorflow==2.15.0 needs numpy>=1.23,<2.",
        "setuptools>=90": "The wizard keeps to setuptools<81",
        "no-such-thing": "no package named no-such-thing",
        "tensorflow==2.21": "setup --tensorflow",
        "two words": "not the name of a package",
    }.items():
        status, said = add(package)
        assert (status, reason in said) == (2, True), said
    assert tree(lab.prefix) == before
    status, said = add("tqdm")
    assert (status, installed(lab.prefix)["tqdm"]) == (0, "4.0"), said
    assert "has these packages already" in add("tqdm")[1]
    assert wizard("undo", "--keep-environments", "--yes")[0] == 0
    assert tree(lab.prefix) == before


def test_a_package_gets_what_it_imports_without_saying_so(lab, wizard, project):
    offer(lab, "importlib-resources", "6.0")
    offer(lab, "tensorflow-datasets", "4.9", code="import importlib_resources")
    assert set_up(wizard, project())[0] == 0
    status, said = wizard("add", "--python", lab.prefix, "--yes", "tensorflow-datasets")
    assert (status, "importlib_resources" in installed(lab.prefix)) == (0, True), said


@pytest.mark.parametrize(
    ("flags", "planned"),
    [
        (["--tensorflow", "2.21"], "2.21"),
        (["--tensorflow", "2.21", "--or-older"], "2.15.0"),
        (["--tensorflow", "2.14", "--or-older"], "2.14"),
    ],
)
def test_a_named_release_gives_way_to_an_older_project_only_when_told_to(wizard, project, flags, planned):
    _status, said = set_up(wizard, project(), "--dry-run", *flags)
    assert f"TensorFlow {planned}" in said.partition("Before you decide")[0]


def test_an_exported_environment_is_built_again_file_for_file(lab, wizard, project):
    assert set_up(wizard, project("tqdm"))[0] == 0
    by_hand = offer(lab, "by-hand", "1.0")
    record = lab.prefix / f"lib/python{PYTHON}/site-packages/by_hand-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: by-hand\nVersion: 1.0\n")
    first, second = lab.folder / "class.lock.json", lab.folder / "again.lock.json"
    status, said = wizard("export", first, "--python", lab.prefix)
    assert status == 0, said
    assert by_hand.sha256 in first.read_text()
    assert [word for word in ("127.0.0.1", "/", "Paper") if word in first.read_text()] == []

    offer(lab, "tqdm", "4.1")
    as_notepad_saves_it = lab.folder / "sent" / first.name
    as_notepad_saves_it.parent.mkdir()
    as_notepad_saves_it.write_text(first.read_text(), encoding="utf-16")
    status, said = wizard("setup", "--lock", as_notepad_saves_it, "--yes")
    assert status == 0, said
    copy = lab.prefix.with_name("tf-gpu-class")
    assert installed(copy) == installed(lab.prefix)
    assert wizard("export", second, "--python", copy)[0] == 0
    assert second.read_text() == first.read_text()
    assert "no lock file" in wizard("export", project() / "train.py", "--python", copy)[1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({}, "Install exactly the 2 packages"),
        ({"format": 2}, "A newer wizard"),
        ({"os": "windows"}, "for Windows itself"),
        ({"recipe": "linux-9"}, "no recipe linux-9"),
        ({"recipe": "linux-1.15"}, "wrong numbers"),
        ({"files": []}, "is damaged"),
        ({"files": [{"group": "python", "name": "python", "version": "3", "file": "../x"}]}, "is damaged"),
    ],
)
def test_a_stored_lock_file_opens_or_is_refused_with_the_reason(lab, wizard, change, message):
    sample = json.loads(Path(__file__).parents[1].joinpath("formats/lock-1.json").read_text())
    (lab.folder / "x.json").write_text(json.dumps(sample | change))
    status, said = wizard("setup", "--lock", lab.folder / "x.json", "--dry-run")
    assert (status, message in said) == (2 if change else 0, True), said


def test_a_classroom_folder_gets_the_projects_files_and_a_lock_file(lab, wizard, project):
    folder = project("tqdm", 'absent-here ; sys_platform == "linux"')
    stick = lab.folder / "stick"
    status, said = wizard("download", stick, "--project", folder)
    assert (status, "tf-gpu-my-paper.lock.json" in said, "absent-here" in said) == (0, True, False), said
    spec = spec_for_project_folder(str(stick), EnvironmentSpec(project=str(folder)))
    flow = SetupFlow(new_environment(USUAL_PC, spec))
    assert flow.phase is Phase.READY
    assert "tqdm-4.0-py3-none-any.whl" in [pin.file for pin in require_present(str(stick), flow.job)]


def test_a_source_that_fails_to_build_is_left_out_and_the_rest_is_set_up(lab, wizard, project):
    offer_build_tools(lab)
    files = {
        "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
        "backend.py": "open('README.rst')",
    }
    unlisted(lab, lab.mirror.add_source("tensorflow", "brittle", "1.0", files))
    folder = project("brittle", "tqdm")
    before = lab.files()
    status, said = set_up(wizard, folder)
    assert status == 1, said
    assert "brittle is left out, as its install script failed: FileNotFoundError" in said
    assert {"tensorflow", "tqdm", "brittle"} - installed(lab.prefix).keys() == {"brittle"}
    status, said = wizard("add", "--python", lab.prefix, "--yes", "brittle")
    assert (status, "while building brittle: FileNotFoundError" in said) == (2, True), said
    assert wizard("undo", "--yes")[0] == 0
    assert lab.files() == before


@pytest.mark.parametrize(("code", "status"), [("import tensorflow", 0), ("import plots", 2)])
def test_a_listed_package_that_cannot_be_had_stops_set_up_only_if_it_is_imported(lab, wizard, project, code, status):
    offer(lab, "plots", "1.0", requires=["absent"])
    found, said = set_up(wizard, project("plots==1.0", code=code))
    assert (found, "plots is left out" in said) == (status, status == 0), said


def test_a_file_whose_name_holds_no_proper_version_is_passed_over(lab, wizard, project):
    offer(lab, "counter", "0.1")
    misnamed = unlisted(lab, lab.mirror.add_source("tensorflow", "counter", "0.1-190624", {}), "2019-06-24")
    status, said = set_up(wizard, project("counter"))
    assert (status, installed(lab.prefix)["counter"], lab.mirror.starts_of(misnamed.file)) == (0, "0.1", []), said


@pytest.mark.parametrize(("release", "names"), [((2, 15), set()), ((2, 16), {"tf-keras"})])
def test_a_package_that_is_built_on_keras_2_gets_it_beside_keras_3(release, names):
    assert {each.name for each in with_undeclared([Wanted("deepface")], release)} == {"deepface", *names}


def test_the_pin_of_llvmlite_gives_way_with_numbas(lab, wizard, project):
    offer(lab, "numba", "0.1", requires=["llvmlite"])
    offer(lab, "numba", "0.9", TOO_LATE, ["numpy>=2"])
    offer(lab, "llvmlite", "0.1")
    offer(lab, "llvmlite", "0.9", TOO_LATE)
    status, said = set_up(wizard, project("numba==0.9", "llvmlite==0.9"))
    assert (status, installed(lab.prefix)["llvmlite"], "It has to match numba." in said) == (0, "0.1", True), said


@pytest.mark.parametrize(
    ("wanted", "answer", "kept", "left_out"),
    [
        (Wanted("keras"), ("keras", "keras-nightly"), (), "keras"),
        (Wanted("keras", "==2.4.3"), ("keras", "keras-nightly"), (), "keras-nightly"),
        (Wanted("keras", "==2.4.3"), ("keras",), ("keras-nightly",), "keras"),
        (Wanted("keras"), ("keras",), (), None),
    ],
)
def test_two_packages_never_write_the_folder_keras(wanted, answer, kept, left_out):
    problem = Problem(None, "tensorflow", "2.5.3", "", (wanted,), (), kept=dict.fromkeys(kept, "2.5"))
    assert twin_keras(problem, dict.fromkeys(answer, "2.4")) == left_out


def test_a_patch_that_soon_followed_the_day_is_taken_but_no_new_series(lab, wizard, project):
    for name, later in (("patched", "1.0.1"), ("renewed", "1.1")):
        offer(lab, name, "1.0", "2024-03-01")
        offer(lab, name, later, "2024-03-20")
    offer(lab, "patched", "1.0.2", "2024-06-01")
    offer(lab, "renewed", "1.0.1", "2024-03-25")
    status, said = set_up(wizard, project("patched", "renewed"))
    assert (status, installed(lab.prefix)["patched"], installed(lab.prefix)["renewed"]) == (0, "1.0.1", "1.0"), said


def test_a_client_of_a_web_site_gets_todays_version_with_what_that_needs_unless_it_is_pinned(lab, wizard, project):
    offer(lab, "helper", "1.0", TOO_LATE)
    for name in ("yfinance", "gdown"):
        offer(lab, name, "1.0")
        offer(lab, name, "2.0", TOO_LATE, ["helper"])
    status, said = set_up(wizard, project("yfinance", "gdown==1.0"))
    assert (status, installed(lab.prefix)["yfinance"], installed(lab.prefix)["gdown"]) == (0, "2.0", "1.0"), said


@pytest.mark.parametrize(
    ("name", "flatbuffers", "overrides"),
    [("mediapipe", "1.12", ["flatbuffers==1.12"]), ("mediapipe", "2.0", []), ("tf2onnx", "1.12", [])],
)
def test_only_mediapipe_is_given_an_older_flatbuffers_than_it_declares(name, flatbuffers, overrides):
    problem = Problem(None, "tensorflow", "2.5.3", "", (Wanted(name),), (), kept={"flatbuffers": flatbuffers})
    assert overrides_for(problem) == overrides


@pytest.mark.parametrize(("later", "is_built"), [("2.0", True), ("1.1", False)])
def test_the_source_of_the_day_beats_only_a_wheel_of_another_major_version(
    lab, wizard, project, monkeypatch, later, is_built
):
    offer_build_tools(lab)
    unlisted(lab, lab.mirror.add_source("tensorflow", "films", "1.0", {"films.py": ""}), "2020-01-01")
    offer(lab, "films", later, TOO_LATE)
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\nn\n"))
    said = wizard("setup", "--project", project("films"), "--no-extras")[1]
    assert ("install scripts: films 1.0\n" in said, f"Install films {later}" in said) == (is_built, not is_built), said


@pytest.mark.parametrize("line", ["playsound", "playsound==1.3.0"])
def test_a_source_that_is_known_not_to_build_gives_way_to_the_wheel_before_it(lab, wizard, project, line):
    offer(lab, "playsound", "1.2.2", "2017-06-29")
    unlisted(lab, lab.mirror.add_source("tensorflow", "playsound", "1.3.0", {"playsound.py": ""}), "2021-07-24")
    status, said = set_up(wizard, project(line))
    assert (status, installed(lab.prefix)["playsound"]) == (0, "1.2.2"), said


@pytest.mark.parametrize(
    ("versions", "limit"),
    [
        ({"numpy": "2.1.3", "pandas": "2.0.3"}, "numpy<2"),
        ({"numpy": "2.1.3", "pandas": "2.2.2", "keras": "3.16.0"}, None),
        ({"numpy": "1.26.4", "pandas": "2.0.3", "keras": "3.16.0"}, "keras<3.16"),
        ({"numpy": "1.26.4", "keras": "3.15.1"}, None),
        ({"numpy": "2.1.3", "imgaug": "0.4.0"}, "numpy<2"),
        ({"keras-hub": "0.32.0", "keras": "3.16.0"}, "keras<3.16"),
        ({"keras-hub": "0.33.0", "keras": "3.16.0"}, None),
        ({"keras-rl2": "1.0.5"}, None),
    ],
)
def test_limits_that_no_package_declares(versions, limit):
    found = next(unstated_limits(Problem(None, "tensorflow", "2.22.0", "", (), ()), versions), None)
    assert (found and found.requirement) == limit


@pytest.mark.parametrize(
    ("version", "pin", "limits"),
    [
        ("0.19.0", "", ["tensorflow-probability==0.13.*"]),
        ("0.13.0", "", []),
        ("0.12.2", "", []),
        ("0.19.0", "==0.19.0", []),
    ],
)
def test_a_companion_with_no_pin_is_held_back_from_a_later_tensorflows_version(version, pin, limits):
    problem = Problem(None, "tensorflow", "2.5.3", "", (Wanted("tensorflow-probability", pin),), ())
    found = unstated_limits(problem, {"tensorflow-probability": version})
    assert [each.requirement for each in found] == limits


def test_a_named_release_brings_its_own_version_of_a_pinned_companion(lab, wizard, project):
    offer(lab, "tensorflow-probability", "0.10.0", "2020-05-14")
    offer(lab, "tensorflow-probability", "0.23.0")
    folder = project()
    (folder / "requirements.txt").write_text("tensorflow==2.2.0\ntensorflow-probability==0.10.0")
    status, said = set_up(wizard, folder, "--tensorflow", "2.15")
    assert (status, installed(lab.prefix)["tensorflow_probability"]) == (0, "0.23.0"), said
    assert "line 2 asks for tensorflow-probability==0.10.0, but the wizard takes 0.23.0" in said


def test_a_pin_that_was_built_for_numpy_1_holds_numpy_back(lab, wizard, project, monkeypatch):
    monkeypatch.setattr(project_look_up, "Problem", lambda **given: Problem(**given | {"limits": (), "kept": {}}))
    offer(lab, "tensorflow", "2.15.2", requires=["numpy"])
    offer(lab, "numpy", "2.1.0")
    offer(lab, "pandas", "2.0.3", requires=["numpy"])
    folder = project()
    (folder / "requirements.txt").write_text("tensorflow==2.15.2\npandas==2.0.3")
    status, said = set_up(wizard, folder)
    assert (status, installed(lab.prefix)["numpy"]) == (0, "1.26.4"), said
