"""How a TensorFlow gets CUDA, cuDNN and XLA's compiler files."""

from collections.abc import Iterator

from wizard.catalog.builds import Build, builds
from wizard.catalog.cudnn import cudnn_package, cudnn_requirements, download_for, last_for_card
from wizard.catalog.recipes import recipes
from wizard.diagnose.choice import choose_release
from wizard.diagnose.cures import Task
from wizard.diagnose.library_rules import cuda_finding, cudnn_finding
from wizard.diagnose.library_state import Loading
from wizard.diagnose.situation import Situation
from wizard.i18n import N_, Text
from wizard.plan.advice import installers
from wizard.plan.advice.shells import quoted, set_variable, shell_in
from wizard.plan.advice.tasks import repair_task
from wizard.plan.advice.way import (
    BY_GUIDE,
    NEW_FOR_THIS_PC,
    NEW_WITH_RELEASE,
    ONLY_THIS_TERMINAL,
    REPAIR_ANY_RELEASE,
    Way,
)
from wizard.quoting import join, register_folder
from wizard.snapshot import Library
from wizard.versions import Version, below, parse, show

_FIRST_CUDA_IN_WHEELS = (11, 2)
"""A TensorFlow for this CUDA or a later one can load NVIDIA's wheels, which is what a repair adds."""
_CONDA_CUDNN: dict[Version, str] = {(10, 0): "7.6", (10, 1): "7.6", (11, 0): "8.0", (11, 2): "8.1"}
"""The cuDNN that conda-forge has for each cudatoolkit, on Windows and on Linux."""
_OLDEST_CARD_FOR_CUDNN_9 = (6, 0)
"""No TensorFlow that needs cuDNN 9 runs on an older one."""
_WHEEL_NAMES = {"cudart": "cuda-runtime", "cublasLt": "cublas", "cudnn-part": "cudnn"}
_FIRST_PYTHON_WITH_CUDA_12 = (3, 9)
_FIRST_RELEASE_WITH_CUDA_12 = (2, 15)
_NVCC_11 = "nvidia-cuda-nvcc-cu11==11.8.89"
_NVCC_12 = "nvidia-cuda-nvcc-cu12==12.9.86"


def build_to_serve(situation: Situation, cuda: Version = (), cudnn: Version = ()) -> Build | None:
    """The installed build; where a log names only its libraries, the newest release that was built for those."""
    cuda = cuda or situation.cuda
    if situation.tensorflow or not (cuda or cudnn):
        return situation.build
    for_cuda = [build for build in builds(situation.os or "linux") if build.cuda[: len(cuda)] == cuda]
    exact = (build for build in for_cuda if build.cudnn[: len(cudnn)] == cudnn[:2])
    return next(exact, None) or next((build for build in for_cuda if cudnn and build.accepts_cudnn(cudnn)), None)


def cudnn_wheel_way(build: Build, situation: Situation) -> Way | None:
    """Install cuDNN 9 alone. Every TensorFlow that needs it looks in its wheel, so the release need not be known."""
    for_every_card = last_for_card(_OLDEST_CARD_FOR_CUDNN_9)
    if not build.accepts_cudnn(parse(for_every_card)):
        return None
    requirement = f"{cudnn_package(build)}=={for_every_card}"
    commands = tuple(installers.install(situation, [requirement]))
    words = Text(N_("Install versions that fit: {requirements}."), requirements=requirement)
    return Way(commands, repair_task(situation), words, (requirement,))


def extra_is_enough(build: Build, situation: Situation) -> bool:
    """Whether the and-cuda extra brings libraries that this build will find, and find first."""
    if build.pip_cuda not in ("yes", "link-cusolver"):
        return False
    if situation.scan is None or situation.environment is None:
        return True
    earlier = filter(None, situation.scan.system.variables.get("LD_LIBRARY_PATH", "").split(":"))
    folders = tuple(folder.rstrip("/") + "/" for folder in earlier)
    return not any(load.path and load.path.startswith(folders) for load in situation.environment.loads or ())


def beside_the_extra(build: Build, situation: Situation) -> list[str]:
    """The cuDNN to ask for, where the extra could keep one that is too early or take one that dropped the card."""
    for_card = cudnn_requirements(build, situation.capability)
    if for_card or not build.fusion_min_cudnn:
        return for_card
    return [f"{cudnn_package(build)}>={show(max(build.fusion_min_cudnn, build.cudnn))}"]


def after_the_extra(build: Build, situation: Situation) -> list[str]:
    """The link that one release needs, because it overlooks its own cuSOLVER."""
    if build.pip_cuda != "link-cusolver":
        return []
    target = f"../../cusolver/lib/{build.cuda_files['cusolver']}"
    return [f"ln -sf {target} {_wheel_folder('cusparse', situation)}/lib/"]


def damaged_wheels(situation: Situation) -> list[str]:
    """NVIDIA's wheels that are recorded as installed but have lost a file, so that pip would see nothing to do."""
    loading = _loading(situation)
    if loading is None or loading.environment is None:
        return []
    build = loading.build
    on_disk = {name for copy in (*loading.copies("cuda"), *loading.copies("cudnn")) for name in copy.files}
    wheels = {}
    for load in loading.loads:
        is_lost = load.state == "damaged" or (load.state == "missing" and load.name not in on_disk)
        name = f"nvidia-{_WHEEL_NAMES.get(load.role, load.role)}-cu{build.cuda[0]}"
        version = loading.environment.packages.get(name)
        if (
            load.needed
            and is_lost
            and version
            and (name != cudnn_package(build) or build.accepts_cudnn(parse(version)))
        ):
            wheels[name] = f"{name}=={version}"
    return list(wheels.values())


def conda_libraries(build: Build, situation: Situation) -> list[str]:
    """conda's command for CUDA and cuDNN, where TensorFlow would find them: on Windows, or if conda built it."""
    finds_them = situation.os == "windows" or situation.tool == "conda"
    if not situation.in_conda or not finds_them or build.cuda not in _CONDA_CUDNN:
        return []
    packages = (f"cudatoolkit={show(build.cuda)}", f"cudnn={_CONDA_CUDNN[build.cuda]}")
    return [installers.conda(situation, "install", "-c", "conda-forge", *packages)]


def libraries_by_wizard(build: Build | None, situation: Situation, only_cudnn: bool) -> Way:
    """The way where no installer's command will do."""
    repair = repair_task(situation) if build is None or build.cuda >= _FIRST_CUDA_IN_WHEELS else None
    if repair and build and situation.tensorflow:
        words = N_("Let the wizard repair this environment: it adds a CUDA {cuda} and a cuDNN {cudnn} that fit.")
        return Way(task=repair, words=Text(words, cuda=build.cuda[0], cudnn=build.cudnn[0]))
    if repair:
        return Way(task=repair, words=Text(REPAIR_ANY_RELEASE))
    if build is None:
        return Way(task=Task("new"), words=Text(NEW_FOR_THIS_PC))
    download = download_for(build, situation.capability)
    if only_cudnn and download and download.url and _is_users_own(situation):
        words = N_("Let the wizard put cuDNN {cudnn} into this environment.")
        return Way(task=Task("cudnn"), words=Text(words, cudnn=download.name))
    if situation.scan is None and _has_conda_libraries(build):
        return Way(task=repair_task(situation), words=Text(REPAIR_ANY_RELEASE))
    pc = situation.pc
    # A release that is only guessed from its libraries must not replace the user's. The guide scans for it.
    choice = choose_release(pc, releases=[build.release]) if pc and situation.tensorflow else None
    if choice and choice.gpu and choice.recipe:
        return Way(task=Task("new", build.name), words=Text(NEW_WITH_RELEASE, tensorflow=build.name))
    return BY_GUIDE


def _has_conda_libraries(build: Build) -> bool:
    """Whether a recipe has this build's CUDA from conda-forge, which a repair can add to any environment."""
    return any(each.conda_libraries and each.build(build.os).cuda == build.cuda for each in recipes(build.os))


def into_sight_way(situation: Situation) -> Way | None:
    """The way that has every spare folder searched at once; None where the libraries must be installed instead."""
    loading = _loading(situation)
    if loading is None:
        return None
    if situation.os == "windows":
        spares = list(_spares(loading))
        if any(spare.source == "pip" for spare in spares):
            return None
        words = Text(N_("Let the wizard add these to your PATH: {folders}"), folders=_listed(spares))
        return Way(task=Task("fix-path"), words=words)
    if loading.needs_cusolver_link() and not cudnn_finding(loading):
        return Way((loading.cusolver_link_command(),), repair_task(situation))
    spares = list(_spares(loading))
    if any(spare.source in ("pip", "conda") for spare in spares):  # ldconfig would force them on every program
        return None
    folders = dict.fromkeys(spare.folder for spare in spares)
    words = Text(N_("Tell the system where the libraries are: {folders}"), folders=_listed(spares))
    return Way(tuple(register_folder(folder, "cuda") for folder in folders), repair_task(situation), words)


def compiler_way(situation: Situation, ahead_of_path: bool = False) -> Way:
    """Install NVIDIA's wheel with ptxas and libdevice, and lead XLA to it."""
    shell = shell_in(situation)
    build = build_to_serve(situation)
    may_have_cuda_12 = shell == "bash" and not below(situation.python, _FIRST_PYTHON_WITH_CUDA_12)
    may_have_cuda_12 &= not below(situation.latest, _FIRST_RELEASE_WITH_CUDA_12)
    is_for_cuda_12 = build.cuda >= (12,) if build else may_have_cuda_12
    wheel = _NVCC_12 if is_for_cuda_12 else _NVCC_11
    commands = installers.pip(situation, "install", wheel)
    words = Text(N_("Install CUDA's compiler files ({wheel}), and tell XLA where they are."), wheel=wheel)
    if ahead_of_path:
        commands.append(_put_ptxas_first(situation))
    elif situation.tensorflow and build and build.finds_pip_libdevice and build.pip_cuda != "unfound":
        return Way(tuple(commands), repair_task(situation), words)
    commands.append(_set_data_folder(situation))
    return Way(tuple(commands), repair_task(situation), words, cautions=(ONLY_THIS_TERMINAL,))


def _put_ptxas_first(situation: Situation) -> str:
    """The command that puts the wheel's ptxas first on PATH, where XLA looks before it looks at XLA_FLAGS."""
    ask = _ask_python("cuda_nvcc")
    match shell_in(situation):
        case "cmd":
            return f'for /f "delims=" %p in (\'{ask}\') do set "PATH=%p\\bin;%PATH%"'
        case "powershell":
            return f'$env:PATH = "$({ask})\\bin;$env:PATH"'
        case _:
            return f'export PATH={_wheel_folder("cuda_nvcc", situation)}/bin:"$PATH"'


def _set_data_folder(situation: Situation) -> str:
    """The command that names the compiler's wheel in XLA_FLAGS. Without a scan, it asks Python where that is."""
    shell = shell_in(situation)
    flag = "--xla_gpu_cuda_data_dir="
    if site := _site_packages(situation):
        folder = join("linux" if shell == "bash" else "windows", site, "nvidia", "cuda_nvcc")
        # XLA splits its flags at a space, unless the value is in quotes.
        return set_variable(shell, "XLA_FLAGS", flag + (f"'{folder}'" if " " in folder else folder))
    ask = _ask_python("cuda_nvcc")
    if shell == "cmd":
        return f"for /f \"delims=\" %p in ('{ask}') do set \"XLA_FLAGS={flag}'%p'\""
    value = f"\"{flag}'$({ask})'\""
    return f"export XLA_FLAGS={value}" if shell == "bash" else f"$env:XLA_FLAGS = {value}"


def _wheel_folder(name: str, situation: Situation) -> str:
    """The folder of one of NVIDIA's wheels, as a word for bash."""
    site = _site_packages(situation)
    return quoted("bash", f"{site}/nvidia/{name}") if site else f'"$({_ask_python(name)})"'


def _ask_python(wheel: str) -> str:
    return f'python -c "import nvidia.{wheel} as m; print(*m.__path__)"'


def _site_packages(situation: Situation) -> str | None:
    """The folder into which pip installs for the chosen Python."""
    environment = situation.environment
    if environment is None:
        return None
    tensorflow = environment.tensorflow.folder if environment.tensorflow else None
    inside = tensorflow or environment.prefix
    related = (site for site in environment.site_packages if inside.startswith(site) or site.startswith(inside))
    return next(related, None)


def _is_users_own(situation: Situation) -> bool:
    """Whether the wizard may put files into the chosen Python, as far as is known."""
    environment = situation.environment
    return environment is None or not (environment.from_store or environment.prefix == "/usr")


def _loading(situation: Situation) -> Loading | None:
    build = situation.build
    return Loading(situation.scan, situation.environment, build) if situation.scan and build else None


def _spares(loading: Loading) -> Iterator[Library]:
    if cuda_finding(loading):
        yield from loading.spare_cuda()
    cudnn = loading.spare_cudnn()
    if cudnn and cudnn_finding(loading):
        yield cudnn


def _listed(spares: list[Library]) -> str:
    return ", ".join(dict.fromkeys(spare.folder for spare in spares))
