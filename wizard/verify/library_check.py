"""The second check: each library loads inside the chosen Python, and each part of cuDNN answers a call.

It only gathers evidence. TensorFlow decides, so a wrong table never fails a working PC.
"""

from dataclasses import replace

from wizard.diagnose.driver import has_no_card
from wizard.diagnose.rules import current_build
from wizard.i18n import N_, Text
from wizard.json_decoding import from_json
from wizard.scan.hook import hook_folders
from wizard.scan.linker import LinuxLoader
from wizard.snapshot import Snapshot
from wizard.verify.launcher import Launcher
from wizard.verify.results import Check, LoadedLibrary
from wizard.verify.stream import ChildRun


def check_libraries(snapshot: Snapshot, launcher: Launcher, run: ChildRun) -> tuple[Check, tuple[LoadedLibrary, ...]]:
    """The check's result, and what became of each library and of each part of cuDNN."""
    build = current_build(snapshot)
    if build is None:
        return Check("libraries", "skipped", Text(N_("There is no GPU build of TensorFlow here to ask for them."))), ()
    names = [*build.cuda_files.values(), build.cudnn_file]
    libraries = _load(names, _folders_to_search(snapshot, launcher), launcher, run)
    lacks_cudnn = any(each.error for each in libraries if each.name == build.cudnn_file)
    if lacks_cudnn and has_no_card(snapshot) and not build.needs_cuda_to_import:
        return Check("libraries", "skipped", Text(N_("With no card, they are not needed."))), libraries
    return _summary(libraries, run), libraries


def _folders_to_search(snapshot: Snapshot, launcher: Launcher) -> list[str]:
    """The folders that Linux searches for TensorFlow and would not search for our script."""
    if snapshot.os == "windows":
        return []
    loader = LinuxLoader(launcher.disk, launcher.environment, launcher.environ, ())
    return hook_folders(launcher.disk, launcher.environment) + loader.folders_before_system()


def _load(names: list[str], folders: list[str], launcher: Launcher, run: ChildRun) -> tuple[LoadedLibrary, ...]:
    """Run the script. A library that ends the process gets the script's output as its error."""
    results = {name: LoadedLibrary(name) for name in names}
    unanswered: LoadedLibrary | None = None
    for event in run.events(launcher.command("libraries", *names, "--", *folders), launcher.environ):
        if event["event"] == "loading":
            unanswered = from_json(LoadedLibrary, event)
        elif event["event"] == "library":
            results[event["name"]] = from_json(LoadedLibrary, event)
            unanswered = None
    if unanswered and not run.timed_out:
        results[unanswered.name] = replace(unanswered, error=f"{run.log}\n{run.ending()}".strip())
    return tuple(results.values())


def _summary(libraries: tuple[LoadedLibrary, ...], run: ChildRun) -> Check:
    failed = [each.name for each in libraries if each.error]
    if failed:
        return Check("libraries", "failed", Text(N_("Did not load: {names}"), names=", ".join(failed)))
    if not run.ended:
        return Check("libraries", "unchecked", run.ending())
    versions = ", ".join(f"{each.name} {each.version}" for each in libraries if each.version)
    return Check(
        "libraries", "passed", Text(N_("All {count} loaded. {versions}"), count=len(libraries), versions=versions)
    )
