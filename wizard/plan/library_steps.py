"""CUDA and cuDNN, installed by hand or brought into sight."""

import ntpath
import posixpath

from wizard.catalog import cuda, cudnn
from wizard.catalog.downloads import size_of
from wizard.diagnose.cards import main_capability
from wizard.diagnose.causes import libraries
from wizard.diagnose.library_rules import cuda_finding, cudnn_finding
from wizard.diagnose.library_state import Loading
from wizard.i18n import N_, Text
from wizard.plan.model import Instruction, Step
from wizard.quoting import EDIT_VARIABLES, command_line, join, register_folder
from wizard.versions import show

_WHY_CUDA = N_("CUDA is NVIDIA's library for computing on the card. TensorFlow {tensorflow} needs version {cuda}.")
_WHY_CUDNN = N_("cuDNN is NVIDIA's library for neural networks. TensorFlow {tensorflow} needs version {cudnn}.")


def cuda_step(loading: Loading) -> Step | None:
    """The step that brings CUDA into sight, or else installs it; None where it loads."""
    finding = cuda_finding(loading)
    if finding is None:
        return None
    build = loading.build
    linux = loading.snapshot.os != "windows"
    damaged = [load.path for load in loading.cuda_loads if load.path and load.state == "damaged"]
    instructions = [_set_aside(loading, path) for path in damaged]
    if spares := loading.spare_cuda():
        for spare in spares:
            instructions += _bring_into_sight(loading, spare.folder, "cuda")
        title = Text(N_("Let TensorFlow find CUDA"))
        return Step("cuda", "CUDA", title, finding.title, tuple(instructions), admin=linux)
    version = show(build.cuda)
    instructions += _cuda_download(loading)
    instructions += _cuda_on_linux(version) if linux else _cuda_on_windows()
    return Step(
        "cuda",
        f"CUDA {version}",
        Text(N_("Install CUDA {cuda}"), cuda=version),
        Text(_WHY_CUDA, tensorflow=build.name, cuda=version),
        tuple(instructions),
        size_of("cuda"),
        admin=True,
        permanent=True,
    )


def _cuda_download(loading: Loading) -> list[Instruction]:
    os = loading.snapshot.os
    version = loading.build.cuda
    toolkit = cuda.find_toolkit(os, version)
    if toolkit and toolkit.version == version and toolkit.windows_installer and os == "windows":
        words = Text(N_("Download CUDA {cuda} from NVIDIA. No account is needed."), cuda=show(version))
        return [Instruction(words, link=toolkit.windows_installer)]
    choices = "Windows, x86_64, 10, exe (local)" if os == "windows" else "Linux, x86_64, Ubuntu, runfile (local)"
    words = Text(
        N_("In NVIDIA's archive, open CUDA Toolkit {cuda} and pick: {choices}. No account is needed."),
        cuda=show(version),
        choices=choices,
    )
    return [Instruction(words, link=toolkit.page if toolkit and toolkit.page else cuda.ARCHIVE_PAGE)]


def _cuda_on_windows() -> list[Instruction]:
    texts = (
        N_("Run it, accept the licence and choose Custom (Advanced)."),
        N_(
            "Untick Driver components: the driver in this installer is older than yours. Untick GeForce Experience too."
        ),
        N_("Under CUDA, untick Visual Studio Integration. You do not need Visual Studio, whatever the installer says."),
        N_("Keep the suggested folder and finish. The installer adds it to PATH, Windows' list of folders to search."),
    )
    return [Instruction(Text(text)) for text in texts]


def _cuda_on_linux(version: str) -> list[Instruction]:
    return [
        Instruction(
            Text(N_("Install the toolkit alone. These options leave out the old driver that comes with it.")),
            command=f"sudo sh ~/Downloads/cuda_{version}.*linux*run --silent --toolkit --override",
        ),
        Instruction(
            Text(N_("Tell the system where its libraries are.")),
            command=register_folder(f"/usr/local/cuda-{version}/lib64", f"cuda-{version}"),
        ),
    ]


def cudnn_step(loading: Loading) -> Step | None:
    """The step that brings cuDNN into sight, or else installs it; None where it is fine."""
    finding = cudnn_finding(loading)
    if finding is None:
        return None
    build = loading.build
    linux = loading.snapshot.os != "windows"
    clearing = _clear_wrong_cudnn(loading)
    if spare := loading.spare_cudnn():
        instructions = (*clearing, *_bring_into_sight(loading, spare.folder, "cudnn"))
        return Step("cudnn", "cuDNN", Text(N_("Let TensorFlow find cuDNN")), finding.title, instructions, admin=linux)
    download = cudnn.download_for(build, main_capability(loading.snapshot))
    download = download or cudnn.CudnnDownload(build.cudnn, show(build.cuda))
    install = _cudnn_on_linux(download) if linux else _cudnn_on_windows(loading, download)
    fetch = _cudnn_download(download, linux)
    return Step(
        "cudnn",
        f"cuDNN {download.name}",
        Text(N_("Install cuDNN {cudnn}"), cudnn=download.name),
        finding.title if clearing else Text(_WHY_CUDNN, tensorflow=build.name, cudnn=build.cudnn_range),
        (fetch, *clearing, *install),
        size_of("cudnn"),
        admin=linux,
    )


def _cudnn_download(download: cudnn.CudnnDownload, linux: bool) -> Instruction:
    values = {"cudnn": download.name, "cuda": download.for_cuda}
    if download.url:
        words = N_("Download cuDNN {cudnn} for CUDA {cuda} from NVIDIA. No account is needed.")
        return Instruction(Text(words, **values), link=download.url)
    words = N_(
        "In NVIDIA's archive, open “cuDNN v{cudnn} for CUDA {cuda}” and pick “{entry}”. "
        "This page needs a login; the account is free."
    )
    entry = "Runtime Library for Ubuntu (Deb)" if linux else "Library for Windows 10"
    return Instruction(Text(words, entry=entry, **values), link=cudnn.ARCHIVE_PAGE)


def _cudnn_on_windows(loading: Loading, download: cudnn.CudnnDownload) -> list[Instruction]:
    # A folder of its own needs no admin rights, and cannot be the wrong toolkit's.
    folder = join("windows", loading.snapshot.system.system_drive or "C:\\", f"cudnn-{download.name}")
    library_folder = join("windows", folder, *(download.library_folder or "cuda/bin").split("/"))
    unpack = Instruction(Text(N_("Right-click the zip, choose Extract All, and give this folder:")), command=folder)
    return [unpack, *_bring_into_sight(loading, library_folder, "cudnn")]


def _cudnn_on_linux(download: cudnn.CudnnDownload) -> list[Instruction]:
    if not download.url:
        package = f"libcudnn{download.version[0]}"
        return [
            Instruction(Text(N_("Install it.")), command=f"sudo dpkg -i ~/Downloads/{package}_{download.name}*.deb"),
            Instruction(Text(N_("Keep updates from replacing it.")), command=f"sudo apt-mark hold {package}"),
        ]
    folder = f"/opt/cudnn-{download.name}"
    return [
        Instruction(
            Text(N_("Unpack it into a folder of its own.")),
            command=f"sudo mkdir -p {folder} && sudo tar -xf ~/Downloads/{download.file} -C {folder}",
        ),
        Instruction(
            Text(N_("Tell the system where its libraries are.")),
            command=register_folder(f"{folder}/{download.library_folder}", f"cudnn-{download.name}"),
        ),
    ]


def _clear_wrong_cudnn(loading: Loading) -> list[Instruction]:
    """How to get rid of the cuDNN that is found first, which would hide the right one."""
    path = loading.cudnn.path
    if path is None or loading.cudnn.state == "32-bit":
        return []
    copy = loading.copy_holding(path)
    if copy and copy.packages:
        packages = dict.fromkeys(name for each in copy.packages for name in (each, f"{each}-dev", f"{each}-doc"))
        pattern = "^(" + "|".join(packages) + ")$"
        words = Text(
            N_("Remove the package {package} {version}."), package=copy.packages[0], version=copy.version or ""
        )
        return [Instruction(words, command=command_line("linux", "sudo", "apt", "purge", pattern))]
    if copy and copy.source == "conda" and copy.owner:
        remove = command_line(loading.snapshot.os, "conda", "remove", "--force", "-p", copy.owner, "cudnn")
        return [Instruction(Text(N_("Remove the wrong cuDNN from the conda environment.")), command=remove)]
    return [_set_aside(loading, path)]


def _set_aside(loading: Loading, path: str) -> Instruction:
    """How to rename a file, so that it can be put back. cuDNN's parts go too, or they would mix with new ones."""
    if loading.snapshot.os == "windows":
        folder, name = ntpath.split(path)
        names = name.replace("cudnn64_", "cudnn*64_")
        words = N_("Set {path} aside, in Command Prompt. Under Windows or Program Files, run it as administrator.")
        return Instruction(
            Text(words, path=path), command=command_line("windows", "ren", join("windows", folder, names), "*.old")
        )
    folder, name = posixpath.split(path)
    aside = command_line("linux", join("linux", folder, "set-aside"))
    files = command_line("linux", folder) + "/" + name.replace("libcudnn.", "libcudnn*.") + "*"
    command = f"sudo mkdir -p {aside} && sudo mv {files} {aside} && sudo ldconfig"
    return Instruction(Text(N_("Set {path} aside."), path=path), command=command)


def _bring_into_sight(loading: Loading, folder: str, name: str) -> list[Instruction]:
    """How to have a folder searched: by ldconfig, in a file with this name, or by Windows' PATH."""
    if loading.snapshot.os != "windows":
        return [
            Instruction(Text(N_("Tell the system where its libraries are.")), command=register_folder(folder, name))
        ]
    return [
        Instruction(
            Text(N_("PATH is Windows' list of folders to search. To edit it, press Windows+R and run:")),
            command=EDIT_VARIABLES,
        ),
        Instruction(
            Text(
                N_("In the upper list choose Path, then Edit and New. Paste this, with no quotes, and press OK twice.")
            ),
            command=folder,
        ),
        Instruction(Text(N_("Close and reopen your terminals and editors: open ones keep the old PATH."))),
    ]


def link_step(loading: Loading) -> Step:
    """The step for the release that overlooks its own cuSOLVER."""
    why = Text(libraries.CUDA_NEEDS_LINK.title, tensorflow=loading.build.name)
    link = Instruction(Text(N_("Run this in a terminal.")), command=loading.cusolver_link_command())
    return Step("link", "cuSOLVER", Text(N_("Add one link")), why, (link,))
