"""A working Linux driver whose library is hidden by another libcuda.so.1, such as CUDA's stub or its compat copy."""

from dataclasses import replace
from typing import NamedTuple

from wizard.scan import gpu
from wizard.scan.disk import Disk
from wizard.scan.linker import LINUX_DEFAULT_FOLDERS
from wizard.snapshot import Driver, HiddenDriver

_LIBRARY = "libcuda.so.1"
_VARIABLE = "LD_LIBRARY_PATH"


class Uncovered(NamedTuple):
    """What the driver answers once its own library is loaded."""

    nvml: gpu.Answer
    cuda: gpu.Answer
    hidden: HiddenDriver

    def driver(self, installed: str | None) -> Driver:
        return replace(gpu.judge_driver(self.nvml, self.cuda, installed), hidden=self.hidden)


def probe_hidden_driver(disk: Disk, timeout: float) -> Uncovered | None:
    """Ask each copy of the library behind the first, which has failed. None where no copy offers a card."""
    copies = _copies(disk, timeout)
    for index, path in enumerate(copies[1:], start=1):
        if disk.real_path(path) in map(disk.real_path, copies[:index]):
            continue
        searched = [disk.path.dirname(path), *disk.split(disk.environ.get(_VARIABLE, ""))]
        first = {_VARIABLE: ":".join(searched)}
        cuda = gpu.probe_cuda(disk, timeout, first)
        if cuda.get("cards"):
            nvml = disk.host.ask_driver("nvml", disk.environ | first, timeout)
            return Uncovered(nvml, cuda, HiddenDriver(path, copies[0], _variable_without(disk, copies[:index])))
    return None


def _copies(disk: Disk, timeout: float) -> list[str]:
    """Every 64-bit copy of the library, in the order in which the loader comes to them."""
    registered = (disk.path.dirname(path) for name, path in disk.registered_libraries(timeout) if name == _LIBRARY)
    folders = disk.unique([*disk.tidy_path(disk.environ, _VARIABLE), *registered, *LINUX_DEFAULT_FOLDERS])
    paths = filter(None, (disk.find(folder, _LIBRARY) for folder in folders))
    return [path for path in paths if disk.binary(path).bits != 32]


def _variable_without(disk: Disk, copies: list[str]) -> str | None:
    """LD_LIBRARY_PATH without the folders of these copies. None if it lacks one, or TensorFlow may need one."""
    listed = disk.tidy_path(disk.environ, _VARIABLE)
    folders = {disk.path.dirname(path) for path in copies}
    if not folders.issubset(listed) or any(map(disk.library_files, folders)):
        return None
    return ":".join(folder for folder in listed if folder not in folders)
