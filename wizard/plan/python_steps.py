"""Python, TensorFlow and the packages that must fit it."""

from wizard.catalog.builds import TENSORFLOW_PACKAGES, Build
from wizard.catalog.cudnn import cudnn_requirements
from wizard.catalog.downloads import MINIFORGE_PAGE, python_installer, size_of
from wizard.diagnose.cards import main_capability
from wizard.diagnose.packages import needed_pins, package_findings, package_title
from wizard.i18n import N_, Text
from wizard.plan.model import Instruction, Step, Target
from wizard.quoting import command_line
from wizard.snapshot import Environment, Snapshot
from wizard.versions import parse, show

_OLDEST_WITH_VENV = (3, 5)
_OLDEST_WITH_EVERY_PATCH = (3, 7)
"""An older Python was dropped partway through some releases, so for it pip must choose the patch."""
_OLDEST_GOOD_PIP = (20, 3)
"""The first that reads today's wheel tags and settles clashes between versions."""


def can_hold(environment: Environment, build: Build) -> bool:
    """Whether this build can be installed in the environment and find its libraries there."""
    version = parse(environment.version)
    usable = environment.base_python is not None and environment.bits == 64 and not environment.from_store
    return usable and bool(version) and build.supports_python(version)


def base_python(snapshot: Snapshot, build: Build) -> Environment | None:
    """A Python to make the new environment from. On Windows conda's works only while activated."""
    unfit = ("venv", "private", "conda") if snapshot.os == "windows" else ("venv", "private")
    fitting = (each for each in snapshot.environments if each.kind not in unfit and can_hold(each, build))
    fitting = (each for each in fitting if parse(each.version) >= _OLDEST_WITH_VENV)
    return max(fitting, key=lambda each: (each.kind != "conda", parse(each.version)), default=None)


def python_step(snapshot: Snapshot, target: Target) -> Step | None:
    """The step that installs a Python; None where the target exists or can be made from one that does."""
    build = target.build
    if target.environment(snapshot) or base_python(snapshot, build):
        return None
    version = show(build.python_max)
    if snapshot.os == "windows":
        installer = python_installer(build.python_max)
        download = N_("At the bottom of the page for Python {release}, take the 64-bit (x86-64) Windows installer.")
        options = N_("Run it and choose Install Now. Untick “for all users” and you need no admin rights.")
        instructions: tuple[Instruction, ...] = (
            Instruction(Text(download, release=installer.release), link=installer.page),
            Instruction(Text(options)),
            Instruction(Text(N_("Leave “Add Python to PATH” unticked, and avoid the Microsoft Store's Python."))),
        )
    else:
        get = N_("Unless you have conda already, install Miniforge. It supplies any Python without touching Ubuntu's.")
        instructions = (
            Instruction(Text(get), link=MINIFORGE_PAGE, command="bash ~/Downloads/Miniforge3-Linux-x86_64.sh"),
            Instruction(
                Text(N_("In a new terminal, fetch Python {python}."), python=version),
                command=f"conda create -y -n python{version} -c conda-forge python={version}",
            ),
        )
    why = N_("TensorFlow {tensorflow} runs on Python {range}. This one can stay beside any other.")
    return Step(
        "python",
        f"Python {version}",
        Text(N_("Install Python {python}"), python=version),
        Text(why, tensorflow=build.name, range=build.python_range),
        instructions,
        size_of("python"),
    )


def has_target(snapshot: Snapshot, target: Target) -> bool:
    """Whether the target's Python already holds its TensorFlow. For the processor, any release will do."""
    environment = target.environment(snapshot)
    tensorflow = environment.tensorflow if environment else None
    if tensorflow is None or tensorflow.folder is None:
        return False
    if not target.gpu:
        return True
    return parse(tensorflow.version)[:2] == target.build.release and tensorflow.gpu_build is not False


def tensorflow_step(snapshot: Snapshot, target: Target) -> Step:
    """The step that installs TensorFlow with pip, making the environment first where there is none."""
    build = target.build
    environment = target.environment(snapshot)
    instructions = [_open_terminal(snapshot)]
    if environment is None:
        instructions += _create_environment(snapshot, target)
    elif not has_target(snapshot, target):
        old = [name for name in TENSORFLOW_PACKAGES if name in environment.packages]
        if old:
            remove = _pip(snapshot, target, "uninstall", *old)
            instructions.append(Instruction(Text(N_("Remove the TensorFlow that is there now.")), command=remove))
    if environment is None or parse(environment.packages.get("pip")) < _OLDEST_GOOD_PIP:
        upgrade = _first_pip(snapshot, target, "install", "--upgrade", "pip")
        instructions.append(Instruction(Text(N_("Update pip, Python's installer.")), command=upgrade))
    install = _pip(snapshot, target, "install", *requirements(snapshot, target))
    instructions.append(
        Instruction(Text(N_("Install TensorFlow. Copy the whole line: each part matters.")), command=install)
    )
    with_cuda = target.gpu and bool(build.pip_cuda)
    why = (
        N_("This one command also fetches the right CUDA and cuDNN, into the same environment.")
        if with_cuda
        else N_("The versions are fixed, because the newest ones do not fit this TensorFlow.")
    )
    return Step(
        "tensorflow",
        f"TensorFlow {build.name}",
        Text(N_("Install TensorFlow {tensorflow}"), tensorflow=build.install),
        Text(why),
        tuple(instructions),
        size_of("tensorflow-and-cuda" if with_cuda else "tensorflow"),
    )


def requirements(snapshot: Snapshot, target: Target) -> list[str]:
    """What to give to pip install: TensorFlow first, then the pins that it needs."""
    build = target.build
    package = build.package if target.gpu else "tensorflow"
    pins = list(needed_pins(build.release).values())
    if target.gpu and build.pip_cuda:
        package += "[and-cuda]"
        pins += cudnn_requirements(build, main_capability(snapshot))
    return [f"{package}=={_version_to_install(snapshot, target)}", *pins]


def packages_step(snapshot: Snapshot, target: Target) -> Step | None:
    """The step that replaces the packages with which the installed TensorFlow cannot start."""
    environment = target.environment(snapshot)
    if environment is None or environment.tensorflow is None:
        return None
    tensorflow = environment.tensorflow
    found = package_findings(parse(tensorflow.version), environment.packages, tensorflow.requires)
    errors = [finding for finding in found if finding.severity == "error"]
    if not errors:
        return None
    pins = [finding.requirement for finding in errors if finding.requirement]
    names = ", ".join(map(package_title, pins))
    command = _first_pip(snapshot, target, "install", *pins)
    install = Instruction(Text(N_("Install the versions that fit.")), command=command)
    title = Text(N_("Make {names} fit TensorFlow"), names=names)
    return Step("packages", names, title, errors[0].title, (_open_terminal(snapshot), install))


def _version_to_install(snapshot: Snapshot, target: Target) -> str:
    """The patch that is there already, or else the tested one."""
    build = target.build
    environment = target.environment(snapshot)
    if environment and environment.tensorflow and has_target(snapshot, target):
        return environment.tensorflow.version
    source = environment or base_python(snapshot, build)
    python = parse(source.version) if source else build.python_max
    if python < _OLDEST_WITH_EVERY_PATCH and build.late_patches:
        return f"{build.name}.*"
    return build.install


def _open_terminal(snapshot: Snapshot) -> Instruction:
    if snapshot.os == "windows":
        return Instruction(Text(N_("Open Command Prompt: press the Windows key, type cmd and press Enter.")))
    return Instruction(Text(N_("Open a terminal.")))


def _create_environment(snapshot: Snapshot, target: Target) -> list[Instruction]:
    base = base_python(snapshot, target.build)
    version = show(target.build.python_max)
    if base:
        launcher = [base.python]
    elif snapshot.os == "windows":
        launcher = ["py", f"-{version}"]
    else:
        launcher = [f"python{version}"]
    words = Text(N_("Make an environment: a private folder for TensorFlow, which you can delete to undo this."))
    instructions = [Instruction(words, command=command_line(snapshot.os, *launcher, "-m", "venv", target.prefix))]
    if base and base.prefix == "/usr":
        package = f"python{show(parse(base.version)[:2])}-venv"
        words = Text(N_("Ubuntu keeps the tool that makes environments in a package of its own."))
        instructions.insert(0, Instruction(words, command=f"sudo apt install {package}"))
    return instructions


def _first_pip(snapshot: Snapshot, target: Target, *arguments: str) -> str:
    """A pip command that first installs pip where the environment has none, as one made by uv."""
    command = _pip(snapshot, target, *arguments)
    environment = target.environment(snapshot)
    if environment and "pip" not in environment.packages:
        return f"{command_line(snapshot.os, target.python, '-m', 'ensurepip')} && {command}"
    return command


def _pip(snapshot: Snapshot, target: Target, *arguments: str) -> str:
    return command_line(snapshot.os, target.python, "-m", "pip", *arguments)
