"""The facts that advice is fitted to, whether they come from a scan, from quoted versions or from a log."""

from dataclasses import dataclass
from typing import Literal

from wizard.catalog.builds import Build, find_build, installed_build, nearest_build
from wizard.diagnose.cards import main_capability
from wizard.diagnose.origin import is_projects_own, project_of
from wizard.snapshot import Card, Driver, Environment, OsName, Project, Snapshot
from wizard.versions import Version, parse, show

Tool = Literal["pip", "uv", "uv-project", "conda", "poetry", "pipenv", "pdm"]
LOCK_TOOLS: dict[Tool, str] = {"uv-project": "uv", "poetry": "poetry", "pipenv": "pipenv", "pdm": "pdm"}
"""The tools that keep a lock file, each with its command. They take back what is installed behind their backs."""
Shell = Literal["bash", "cmd", "powershell"]


@dataclass(frozen=True)
class Situation:
    """What is known of the PC that a finding is about. Each fact is empty where it is not known."""

    os: OsName | None = None
    tensorflow: str = ""
    """The installed version: 2.10.1, or only 2.10."""
    python: Version = ()
    capability: Version = ()
    driver: str = ""
    cuda: Version = ()
    """The CUDA that TensorFlow was built for, where a log shows this and not TensorFlow's version."""
    tool: Tool = "pip"
    in_conda: bool = False
    """Whether the environment is conda's, though pip may have filled it."""
    shell: Shell | None = None
    """None stands for the system's usual one: Command Prompt or bash."""
    project: Project | None = None
    scan: Snapshot | None = None
    has_card: bool = True
    """False where someone says that there is none. A scan speaks for itself."""
    program: str = ""
    """The script or notebook that the wizard has run."""
    latest: Version = ()
    """The last release that TensorFlow can be, where a log shows this and not its version."""
    python_command: str = "python"
    """What starts the user's Python in their terminal, where there is no scan."""

    @property
    def environment(self) -> Environment | None:
        return self.scan.environment if self.scan else None

    @property
    def release(self) -> Version:
        return parse(self.tensorflow)[:2]

    @property
    def project_releases(self) -> list[Version]:
        """The releases that the project allows; empty where there is none, or it does not say."""
        return [parse(version)[:2] for version in self.project.versions] if self.project else []

    @property
    def made_for(self) -> str:
        """The project that the environment was made for; empty where there is none, or the user is in another."""
        return project_of(self.environment) if is_projects_own(self.environment, self.project) else ""

    @property
    def package(self) -> str:
        """The name under which TensorFlow is installed; without a scan, that of the release's GPU build."""
        if self.environment and self.environment.tensorflow:
            return self.environment.tensorflow.package
        return nearest_build(self.release).package

    @property
    def build(self) -> Build | None:
        """The installed GPU build; None where there is none, or it is not known."""
        if self.os is None:
            return None
        if self.environment and self.environment.tensorflow:
            return installed_build(self.os, self.environment.tensorflow)
        return find_build(self.os, self.release)

    @property
    def pc(self) -> Snapshot | None:
        """The scan, or a snapshot that holds the few known facts. None where not even the system is known."""
        if self.scan or self.os is None:
            return self.scan
        if not self.has_card:
            return Snapshot(self.os, driver=Driver("missing"))
        return Snapshot(self.os, cards=(Card("", show(self.capability)),), driver=Driver(version=self.driver or None))


def situation_of(snapshot: Snapshot, shell: Shell | None = None) -> Situation:
    """The situation of a scan's chosen Python, and of the project in which it was made."""
    environment = snapshot.environment
    tensorflow = environment.tensorflow if environment else None
    return Situation(
        os=snapshot.os,
        tensorflow=tensorflow.version if tensorflow else "",
        python=parse(environment.version)[:2] if environment else (),
        capability=main_capability(snapshot),
        driver=snapshot.driver.version or "",
        tool=_tool(environment, snapshot.project) if environment else "pip",
        in_conda=environment is not None and environment.kind == "conda",
        shell=shell,
        project=snapshot.project,
        scan=snapshot,
    )


def is_inside_project(environment: Environment | None, project: Project | None) -> bool:
    """Whether the environment lies in the project's folder, as a .venv does."""
    return environment is not None and project is not None and environment.prefix.startswith(project.folder)


def _tool(environment: Environment, project: Project | None) -> Tool:
    """The tool with which the user fills this environment."""
    tensorflow = environment.tensorflow
    installer = (tensorflow.installer or "").lower() if tensorflow else ""
    if tensorflow and tensorflow.from_conda:
        return "conda"
    if installer.startswith("poetry") or "pypoetry" in environment.prefix:
        return "poetry"
    # A lock file may have come with the project, to someone who does not use its tool.
    lock_tool = project.tool if project else ""
    is_own = is_inside_project(environment, project) or bool(project and project.is_workspace_member)
    if lock_tool == "pdm" and is_own and environment.kind != "private":
        return "pdm"
    if lock_tool == "uv-project" and is_own and (installer == "uv" or "pip" not in environment.packages):
        return "uv-project"
    if lock_tool == "pipenv" and "virtualenvs" in environment.prefix:
        return "pipenv"
    if "pip" not in environment.packages:  # uv puts none into the environments that it makes
        return "uv" if environment.kind in ("venv", "uv") and installer != "pip" else "pip"
    # The wizard installs with a uv of its own, which the user may not have.
    return "uv" if installer == "uv" and environment.hook is None and environment.kind != "private" else "pip"
