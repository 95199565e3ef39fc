"""Installed packages, and how TensorFlow was built, from metadata alone."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from wizard.catalog.builds import GPU_PACKAGE_STUB, TENSORFLOW_PACKAGES, nearest_build
from wizard.catalog.libraries import dll_suffix_version
from wizard.host.wheel_records import wheel_records
from wizard.scan.disk import Disk
from wizard.snapshot import TensorFlow
from wizard.versions import parse, show

_NIGHTLY = "tf-nightly"
_RELEVANT = re.compile(r"(tensorflow|tf-|nvidia-).*|numpy|protobuf|keras|pip|jupyterlab|notebook")
_JUDGED = ("numpy", "protobuf", "keras")
_ALWAYS_NEEDED = re.compile(r"^Requires-Dist: ([\w-]+) ?\(?([^;)\r\n]*)\)?\s*$", re.MULTILINE)
_ESSENTIAL_MODULES = {
    "absl-py": "absl", "astunparse": "astunparse", "flatbuffers": "flatbuffers", "gast": "gast", "h5py": "h5py",
    "keras": "keras", "ml-dtypes": "ml_dtypes", "numpy": "numpy", "opt-einsum": "opt_einsum",
    "protobuf": "google/protobuf", "termcolor": "termcolor", "wrapt": "wrapt",
}  # fmt: skip
"""By package. TensorFlow asks for others too, such as libclang and TensorBoard, and works without them."""
_HEADER = "external/local_config_cuda/cuda/cuda/cuda_config.h"


class Package(NamedTuple):
    """An installed package: its version, the folder that holds it, and its .dist-info folder."""

    version: str
    site_packages: str
    metadata: str


def installed_packages(disk: Disk, search_path: Iterable[str]) -> dict[str, Package]:
    """Each package by name. Of several copies it is the one that Python would import: the earliest."""
    found: dict[str, Package] = {}
    for folder in search_path:
        found = _packages_in(disk, folder) | found
    return found


def _packages_in(disk: Disk, folder: str) -> dict[str, Package]:
    records = wheel_records(disk.entries(folder), lambda entry: disk.host.modified(disk.join(folder, entry)))
    return {name: Package(each.version, folder, disk.join(folder, each.folder)) for name, each in records.items()}


def relevant_versions(packages: dict[str, Package]) -> dict[str, str]:
    """The versions of the packages that the rules judge."""
    return {name: packages[name].version for name in sorted(packages) if _RELEVANT.fullmatch(name)}


def cudnn_wheels(disk: Disk, packages: dict[str, Package]) -> tuple[str, ...]:
    """The names of NVIDIA's cuDNN packages, the one installed last at the end."""
    names = (name for name in packages if re.fullmatch(r"nvidia-cudnn-cu[0-9]+", name))
    return tuple(sorted(names, key=lambda name: disk.host.modified(packages[name].metadata)))


def conda_packages(disk: Disk, prefix: str) -> dict[str, str]:
    """The versions of what conda has installed, from the names of its records."""
    records = (name.rsplit("-", 2) for name in disk.entries(disk.join(prefix, "conda-meta")) if name.endswith(".json"))
    return {record[0]: record[1] for record in records if len(record) == 3}


def read_tensorflow(disk: Disk, packages: dict[str, Package], conda: dict[str, str]) -> TensorFlow | None:
    """The TensorFlow that would be imported, and what it was built for; None where there is none."""
    names = [name for name in (*TENSORFLOW_PACKAGES, _NIGHTLY) if name in packages]
    real = [name for name in names if name != "tensorflow-gpu" or parse(packages[name].version) < GPU_PACKAGE_STUB]
    if not real:
        return None
    # These packages write the same files, so the one installed last is the one that runs.
    # Among equals tensorflow-gpu counts, which before 2.1 is the only GPU build.
    name = max(real, key=lambda each: (disk.host.modified(packages[each].metadata), each == "tensorflow-gpu"))
    package = packages[name]
    folder = _code_folder(disk, package.site_packages)
    if folder is None:
        return TensorFlow(name, package.version)
    facts = _build_facts(disk, folder)
    cuda = _version(facts.get("TF_CUDA_VERSION") or facts.get("cuda_version") or facts.get("cuda_version_number"))
    cudnn = _version(facts.get("TF_CUDNN_VERSION") or facts.get("cudnn_version") or facts.get("cudnn_version_number"))
    if cuda and "." not in cuda:
        cuda += ".0"
    gpu_build = _is_gpu_build(name, package, facts, cuda)
    needed = _always_needed(disk.text(package.metadata, "METADATA", limit=1 << 14))
    return TensorFlow(
        package=name,
        version=package.version,
        folder=folder,
        gpu_build=gpu_build,
        cuda=cuda if gpu_build else None,
        cudnn=cudnn if gpu_build else None,
        requires={each: needed[each] for each in _JUDGED if needed.get(each)},
        from_conda=conda.get("tensorflow-base") == package.version,
        installer=disk.text(package.metadata, "INSTALLER", limit=64).strip() or None,
        lacks=_lacking(disk, needed, packages),
    )


def _always_needed(metadata: str) -> dict[str, str]:
    """Give the specifier of each requirement that has no marker, by its package."""
    return {name.lower().replace("_", "-"): specifier.strip() for name, specifier in _ALWAYS_NEEDED.findall(metadata)}


def _lacking(disk: Disk, needed: dict[str, str], packages: dict[str, Package]) -> dict[str, str]:
    """Find the essential packages that have neither a record nor files. conda installs some with no record."""
    unrecorded = [name for name in needed if name in _ESSENTIAL_MODULES and name not in packages]
    folders = {each.site_packages for each in packages.values()}

    def has_files(module: str) -> bool:
        return any(disk.entries(disk.join(each, module)) or disk.find(each, f"{module}.py") for each in folders)

    return {name: needed[name] for name in unrecorded if not has_files(_ESSENTIAL_MODULES[name])}


def _code_folder(disk: Disk, site_packages: str) -> str | None:
    """The folder with TensorFlow's code, which 1.15 to 2.1 keep in tensorflow_core; None where it is gone."""
    package = disk.join(site_packages, "tensorflow")
    if not disk.find(package, "__init__.py"):
        return None
    folders = (disk.join(site_packages, "tensorflow_core"), package)
    return next((each for each in folders if disk.entries(disk.join(each, "python"))), None)


def _is_gpu_build(name: str, package: Package, facts: dict[str, str], cuda: str | None) -> bool | None:
    if "is_cuda_build" in facts:
        return facts["is_cuda_build"] == "True"
    if cuda or name == "tensorflow-gpu":
        return True
    return False if nearest_build(parse(package.version)).package == "tensorflow-gpu" else None


def _build_facts(disk: Disk, folder: str) -> dict[str, str]:
    """The settings of the build, from build_info.py and CUDA's header.

    build_info.py has had plain variables, a dict and an OrderedDict. Up to 1.x the header is outside the package.
    """
    build_info = disk.text(folder, "python/platform/build_info.py")
    header = disk.text(folder, "include", _HEADER) or disk.text(folder, "..", _HEADER)
    facts = dict(re.findall(r"(is_cuda_build|cud\w+_version\w*)['\"]?\s*[=:,]\s*['\"]?([\w.]+)", build_info))
    return facts | dict(re.findall(r'#define (TF_\w+) "([^"]+)"', header))


def _version(text: str | None) -> str | None:
    """A build setting as a dotted version. Windows builds write CUDA 11.2 as 64_112."""
    if text and re.fullmatch(r"64_[0-9]+", text):
        return show(dll_suffix_version(text[3:]))
    return show(parse(text)) or None
