"""The packages that come from conda-forge, since the index has them only as sources to compile."""

import json
import subprocess
import sysconfig
from pathlib import Path

import pytest

from tests.fakes.lab import PYTHON
from tests.setup.projects import offer, set_up
from wizard.catalog.pins import Pin
from wizard.setup.conda_builds import CondaBuilds
from wizard.setup.problem import Wanted
from wizard.setup.sources import Sources


def offer_dlib(lab, version, *depends):
    record = f"lib/python{PYTHON}/site-packages/dlib-{version}.dist-info"
    files = {
        f"lib/python{PYTHON}/site-packages/dlib/__init__.py": b"",
        f"{record}/METADATA": f"Metadata-Version: 2.1\nName: dlib\nVersion: {version}\n".encode(),
        f"{record}/RECORD": b"",
    }
    lab.mirror.add_conda("other", "dlib", version, files, depends=depends)


def test_a_package_that_needs_a_compiler_comes_from_conda_forge_and_is_exported_and_undone(lab, wizard, project):
    offer(lab, "face-recognition", "1.0", requires=["dlib>=19"], code="import dlib")
    lab.mirror.add_conda("other", "libpng", "1.6", {"lib/libpng.so": b"library"})
    offer_dlib(lab, "19.1", f"python {PYTHON}.*", "numpy <2", "libpng 1.6")
    offer_dlib(lab, "19.2", "python 3.5.*")
    offer_dlib(lab, "19.3", "numpy >=2")
    offer_dlib(lab, "19.4", "libpng >=9")
    offer_dlib(lab, "19.5", "cudnn")
    offer_dlib(lab, "19.6", "python", "python_abi 3.5.* *_cp35")
    folder = project("dlib==19.4", code="import face_recognition")
    before = lab.files()
    status, said = set_up(wizard, folder)
    assert status == 0, said
    assert "no compiler is needed: dlib 19.1, libpng 1.6" in said
    assert "asks for dlib==19.4, but the wizard takes 19.1" in said
    assert "Imported without error: face_recognition" in said

    lock = folder.with_name("paper.lock.json")
    assert wizard("export", lock, "--python", lab.prefix / "bin/python")[0] == 0
    files = [each["file"] for each in json.loads(lock.read_text())["files"] if each["name"] in ("dlib", "libpng")]
    assert files == ["dlib-19.1-h_0.tar.bz2", "libpng-1.6-h_0.tar.bz2"]
    lock.unlink()
    assert wizard("undo", "--yes")[0] == 0
    assert lab.files() == before


@pytest.mark.parametrize(("needs", "is_loaded"), [(["libstdcxx"], "True"), ([], "False")])
def test_a_build_from_conda_forge_gets_its_own_cxx_library_first(lab, wizard, project, needs, is_loaded):
    any_library = next(Path(sysconfig.get_config_var("DESTSHARED")).glob("*.so")).read_bytes()
    lab.mirror.add_conda("other", "libstdcxx", "16", {"lib/libstdc++.so.6": any_library})
    offer_dlib(lab, "19.1", *needs)
    assert set_up(wizard, project("dlib"))[0] == 0
    code = "import sys; print(sys.prefix + '/lib/libstdc++' in open('/proc/self/maps').read())"
    assert subprocess.check_output([lab.prefix / "bin/python", "-c", code], text=True).strip() == is_loaded


def test_a_builds_libraries_leave_noarch_packages_and_sqlite_as_they_are(lab):
    present = [
        Pin("python", name, version, f"{name}.conda", subdir=subdir)
        for name, version, subdir in [
            ("python", "3.11.1", "linux-64"),
            ("libsqlite", "3.54", "linux-64"),
            ("ca-certificates", "2026", "noarch"),
        ]
    ]
    lab.mirror.add_conda("other", "sqlite", "3.32", {})
    lab.mirror.add_conda("other", "proj", "9", {}, depends=["sqlite", "ca-certificates"])
    offer_dlib(lab, "19.1", "proj")
    builds = CondaBuilds(present, {}, (2, 31))
    with Sources(lab) as sources:
        builds.look_up(sources, [Wanted("dlib")], lambda: None)
    assert [pin.name for pin in builds.pins] == ["dlib", "proj"]


@pytest.mark.parametrize(("answers", "reason"), [([], "no build of it that fits"), ([(403, (), "")], "403")])
def test_set_up_goes_on_where_conda_forge_has_no_such_package(lab, wizard, project, answers, reason):
    lab.mirror.answers["repodata.json"] = list(answers)
    status, said = set_up(wizard, project("dlib"))
    assert (status, "dlib is left out" in said, reason in said) == (0, True, True), said
