"""The command and the variables with which the live test's scripts start in the user's Python."""

import os

from wizard.bundled import PACKAGE_FOLDER, resource_path
from wizard.catalog import tf1_mode
from wizard.host.base import Host
from wizard.installed_files import HOOK_MODULE, Settings
from wizard.scan.activation import activate, activation_scripts
from wizard.scan.disk import Disk
from wizard.snapshot import Environment
from wizard.verify.attempt import CPU
from wizard.verify.retries import Conditions

_SOURCE_THEN_RUN = 'while [ "$1" != -- ]; do script=$1; shift; . "$script" >&2; done; shift; exec "$@"'
_GROWTH = "TF_FORCE_GPU_ALLOW_GROWTH"
_VISIBLE = "CUDA_VISIBLE_DEVICES"


class Launcher:
    """Starts our scripts in the user's Python as a new terminal would, with the environment activated."""

    def __init__(self, host: Host, environment: Environment) -> None:
        self.disk = Disk(host)
        self.environment = environment
        activation = activate(self.disk, environment, self.disk.environ)
        self._prefix: list[str] = []
        environ = activation.environ
        if activation.unread_script and host.os != "windows":
            # Only a shell can follow it. The paths are arguments, never part of the shell's program.
            scripts = activation_scripts(self.disk, environment)
            self._prefix = ["/bin/bash", "-c", _SOURCE_THEN_RUN, "activate", *scripts, "--"]
            environ = activate(self.disk, environment, self.disk.environ, follow_scripts=False).environ
        self.activated_environ = environ
        """The variables that the user's own program gets, without those of the live test."""
        self.environ = environ | {
            "PYTHONIOENCODING": "utf-8",
            "PYTHONDONTWRITEBYTECODE": "1",
            "TF_CPP_MIN_LOG_LEVEL": "0",
            "TF_CPP_VMODULE": "dso_loader=1",  # without it, 2.12 to 2.21 do not name a missing library
            tf1_mode.SWITCH: "0",  # the test is of the TensorFlow that is really there
        }
        self.environ.pop("PYTHONSAFEPATH", None)  # our scripts import each other
        # So that the driver keeps what it compiles for a new card, and a retry need not wait for it again.
        self.environ.setdefault("CUDA_CACHE_MAXSIZE", Settings().variables({})["CUDA_CACHE_MAXSIZE"])

    @property
    def hooked_environ(self) -> dict[str, str]:
        """The variables that a program has once the environment's hook, if there is one, has run."""
        hook = self.environment.hook
        return self.environ | hook.settings.variables(self.environ) if hook else self.environ

    @property
    def usual_conditions(self) -> Conditions:
        """How TensorFlow runs for the user's own programs."""
        hook = self.environment.hook
        return Conditions(self.hooked_environ.get(_GROWTH) == "true", hook.settings if hook else Settings())

    def can_keep(self, conditions: Conditions) -> bool:
        """Whether a hook could bring these conditions about. It never overrules a variable that the user has set."""
        usual = self.usual_conditions
        overrules_growth = conditions.growth != usual.growth and _GROWTH in self.environ
        overrules_card = conditions.settings.card != usual.settings.card and _VISIBLE in self.environ
        return not (overrules_growth or overrules_card)

    def command(self, script: str, *arguments: str) -> list[str]:
        """The command that runs one of the scripts in verify/child."""
        path = os.path.join(PACKAGE_FOLDER, "verify", "child", f"wizard_{script}.py")
        return self.python_command(self.disk.host.reach(path), *arguments)

    def python_command(self, *arguments: str) -> list[str]:
        """The command that starts the environment's Python with these arguments."""
        return [*self._prefix, self.environment.python, *arguments]

    def tensorflow_command(self, device: str, conditions: Conditions, mixed: bool) -> tuple[list[str], dict[str, str]]:
        """The command and variables for one try. The usual conditions are left to the hook, so that it is tested."""
        usual = self.usual_conditions
        arguments = ["--device", device]
        environ = dict(self.environ)
        if conditions.settings != usual.settings:
            environ |= conditions.settings.variables(environ | {_GROWTH: ""})  # growth is a change of its own
        if conditions.growth != usual.growth:
            arguments.append("--growth")
            environ[_GROWTH] = "true"
        if conditions.settings.card and conditions.settings.card != usual.settings.card:
            environ[_VISIBLE] = conditions.settings.card
        if conditions.settings.xla != usual.settings.xla:
            arguments += ["--hook", self.disk.host.reach(resource_path("environment", f"{HOOK_MODULE}.py"))]
        if mixed:
            arguments.append("--mixed")
        if device == CPU:
            environ[_VISIBLE] = "-1"
            del environ["TF_CPP_VMODULE"]
        return self.command("tensorflow", *arguments), environ
