"""From what would load to why not: found nowhere, the wrong version, or on the disk but out of sight."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wizard.catalog.builds import Build
from wizard.catalog.libraries import CUDA_ROLES, role_of
from wizard.diagnose import cures
from wizard.diagnose import library_versions as rules
from wizard.diagnose.cards import main_capability, suitable_builds
from wizard.diagnose.causes import libraries, system
from wizard.diagnose.findings import Cause, Finding, Snippet
from wizard.diagnose.library_state import Loading
from wizard.i18n import N_, Text
from wizard.snapshot import Library, LibraryKind, Load, Snapshot
from wizard.versions import parse, show

_CUDNN_PACKAGE = re.compile(r"libcudnn\d+-cuda-(\d+)")


def load_findings(loading: Loading) -> Iterator[Finding]:
    """Everything about the libraries of an installed GPU build: what fails, or else what is in doubt."""
    if not loading.known:
        return
    problems = [*filter(None, (cuda_finding(loading), cudnn_finding(loading)))]
    if problems:
        matching = build_for_libraries(loading.snapshot)
        yield from (rules.with_other_way_out(problem, matching) for problem in problems)
        return
    cudnn = parse(loading.cudnn.version)
    yield from rules.untested_findings(loading.build, loading.cuda_version, cudnn)
    if len(cudnn) < 2:
        what = Text(N_("which cuDNN version {path} is"), path=loading.cudnn.path)
        yield system.COULD_NOT_CHECK(what=what)
    yield from _caveats(loading)


def libraries_fit(snapshot: Snapshot, build: Build) -> bool:
    """Whether this build would load CUDA and cuDNN in the chosen Python as they are."""
    loading = Loading(snapshot, snapshot.environment, build)
    return loading.known and not cuda_finding(loading) and not cudnn_finding(loading)


def build_for_libraries(snapshot: Snapshot) -> Build | None:
    """The best release that would load the CUDA and cuDNN that are there now."""
    candidates = suitable_builds(snapshot.os, main_capability(snapshot), snapshot.system)
    return next((build for build in candidates if libraries_fit(snapshot, build)), None)


def cuda_finding(loading: Loading) -> Finding | None:
    """Why CUDA would not load; None where it would."""
    failing = [load for load in loading.cuda_loads if load.state != "ok"]
    if not failing:
        return None
    spares = loading.spare_cuda()
    absent = rules.not_found(loading.unfound_cuda())
    bad = next((load for load in failing if load.state in ("damaged", "32-bit")), None)
    if bad and bad.state == "damaged" and spares:
        finding = libraries.CUDA_HIDDEN(_located(spares[0]), path=bad.path)
    elif spares:
        finding = _cuda_off_path(loading, spares, absent)
    elif bad:
        finding = libraries.CUDA_BAD_FILE(path=bad.path, **rules.cuda_values(loading.build))
    else:
        finding = _cuda_not_on_disk(loading, absent)
    return _qualified(finding, failing)


def cudnn_finding(loading: Loading) -> Finding | None:
    """Why cuDNN would not load, or would be refused once loaded; None where it is fine."""
    load = loading.cudnn
    spare = loading.spare_cudnn()
    capability = main_capability(loading.snapshot)
    values = rules.cudnn_values(loading.build, capability)
    if load.state in ("ok", "dependency"):
        would_load = Text(N_("This file would load: {path}"), path=load.path)
        problem = loading.cudnn_problem(load.version, would_load)
        if problem and spare and len(parse(spare.version)) > 1:
            return libraries.CUDNN_SHADOWED(_located(spare), found=load.version, path=load.path, folder=spare.folder)
        return problem or _cudnn_parts(loading, values) or _cudnn_package_for_other_cuda(loading, values)
    absent = rules.not_found([load.name])
    if load.state == "damaged" and spare:
        finding = libraries.CUDNN_HIDDEN(_located(spare), path=load.path)
    elif spare:
        finding = _off_path(loading, "cudnn", [spare], absent)
    elif load.state != "missing":
        finding = libraries.CUDNN_BAD_FILE(path=load.path, **values)
    else:
        wrong = (loading.cudnn_problem(each.version, _located(each)) for each in loading.copies("cudnn"))
        finding = next(filter(None, wrong), rules.missing_cudnn(loading.build, capability, absent))
    return _qualified(finding, [load])


def _cuda_not_on_disk(loading: Loading, absent: Text) -> Finding:
    """Tell a right CUDA that lacks files from a wrong one, and from none."""
    build = loading.build
    copies = [each for each in loading.copies("cuda") if each.version]
    if not copies:
        return rules.missing_cuda(build, absent)
    if any(not build.cuda_files_absent_from(parse(each.version)[:2]) for each in copies):
        cause = libraries.CUDA_INCOMPLETE_PIP if rules.uses_pip(build) else libraries.CUDA_INCOMPLETE
        return cause(absent, **rules.cuda_values(build))
    found = ", ".join(dict.fromkeys(show(parse(each.version)[:2]) for each in copies))
    return rules.wrong_cuda(build, found, absent, *map(_located, copies))


def _cudnn_parts(loading: Loading, values: dict[str, str]) -> Finding | None:
    """What is wrong with the files that a fitting cuDNN itself needs."""
    parts = [load for load in loading.loads if load.role == "cudnn-part" and loading.cudnn.needed]
    failing = [load for load in (loading.cudnn, *parts) if load.state != "ok"]
    lacking = list(dict.fromkeys(load.dependency or load.name for load in failing))
    # A CUDA file that this build needs anyway is CUDA's fault, and reported there.
    lacking = [name for name in lacking if name.lower() not in map(str.lower, loading.build.cuda_files.values())]
    if not lacking:
        return None
    if "zlibwapi.dll" in lacking:
        finding = libraries.ZLIB_MISSING(rules.not_found(["zlibwapi.dll"]))
    elif any(role_of(name) in CUDA_ROLES for name in lacking):
        finding = libraries.CUDNN_FOR_OTHER_CUDA(rules.not_found(lacking), **values)
    else:
        finding = libraries.CUDNN_INCOMPLETE(rules.not_found(lacking), **values)
    return _qualified(finding, failing)


def _cudnn_package_for_other_cuda(loading: Loading, values: dict[str, str]) -> Finding | None:
    """Report a cuDNN 9 from apt that is for another CUDA. Only its package's name shows that, not its files."""
    copy = loading.copy_holding(loading.cudnn.path or "")
    named = next(filter(None, map(_CUDNN_PACKAGE.match, copy.packages if copy else ())), None)
    if named is None or int(named[1]) == loading.build.cuda[0]:
        return None
    cause = libraries.CUDNN_FOR_OTHER_CUDA_PIP if rules.uses_pip(loading.build) else libraries.CUDNN_FOR_OTHER_CUDA
    finding = cause(named[0], **values)
    # Two CUDAs can often live in one process, if the other is installed and the driver runs it.
    cuda = (int(named[1]),)
    is_installed = any(parse(each.version)[:1] == cuda for each in loading.copies("cuda"))
    may_work = is_installed and parse(loading.snapshot.driver.newest_cuda) >= cuda
    return finding.softened("warning") if may_work else finding


def _cuda_off_path(loading: Loading, spares: list[Library], absent: Text) -> Finding:
    if loading.needs_cusolver_link():
        evidence = (absent, *map(_located, spares))
        link = Snippet(Text(N_("Run this in a terminal")), loading.cusolver_link_command())
        return libraries.CUDA_NEEDS_LINK(*evidence, tensorflow=loading.build.name).with_snippets(link)
    return _off_path(loading, "cuda", spares, absent)


def _off_path(loading: Loading, kind: LibraryKind, spares: list[Library], absent: Text) -> Finding:
    """The finding that these copies are out of sight, naming every one of their folders."""
    cause = _off_path_cause(loading, kind)
    is_store = loading.environment is not None and loading.environment.from_store
    if all(spare.source == "pip" for spare in spares) and not is_store:
        cause = libraries.CUDA_WHEELS_UNFOUND if kind == "cuda" else libraries.CUDNN_WHEEL_UNFOUND
    return cause(absent, *map(_located, spares), folder=", ".join(spare.folder for spare in spares))


def _off_path_cause(loading: Loading, kind: LibraryKind) -> Cause:
    """The wording that fits the way in which this Python searches for libraries."""
    if loading.snapshot.os != "windows":
        return libraries.CUDA_OFF_PATH_LINUX if kind == "cuda" else libraries.CUDNN_OFF_PATH_LINUX
    if loading.environment and loading.environment.from_store:
        return libraries.CUDA_OFF_PATH_STORE if kind == "cuda" else libraries.CUDNN_OFF_PATH_STORE
    return libraries.CUDA_OFF_PATH if kind == "cuda" else libraries.CUDNN_OFF_PATH


def _qualified(finding: Finding, failing: Sequence[Load]) -> Finding:
    """The finding, with a note where it does not hold in every terminal, or softened where it is in doubt."""
    if all(load.in_open_terminal for load in failing):
        note = Text(N_("It is found in the terminal that started the wizard, but a new terminal would not find it."))
        finding = finding.softened("error", note)
    if all(load.doubt for load in failing):
        doubt = Text(N_("This is not certain, because of: {subject}"), subject=f"«{failing[0].doubt}»")
        finding = finding.softened("warning", doubt)
    return finding


def _caveats(loading: Loading) -> Iterator[Finding]:
    """What is worth knowing about libraries that do load."""
    asked = [load for load in loading.loads if load.needed]
    if names := [load.name for load in asked if load.needs_activation and load.role != "cudnn-part"]:
        evidence = Text(N_("Found only after activation: {names}"), names=", ".join(names))
        activate = cures.command("conda", "activate", loading.environment.prefix if loading.environment else "")
        yield replace(libraries.NEEDS_ACTIVATION(evidence), cure=(activate,))
    if names := [load.name for load in asked if load.in_open_terminal is False and load.role != "cudnn-part"]:
        yield libraries.STALE_TERMINAL(Text(N_("Found only with the new PATH: {names}"), names=", ".join(names)))
    if doubt := next((load.doubt for load in asked if load.doubt), None):
        yield system.COULD_NOT_CHECK(what=Text(N_("that Windows finds the libraries in spite of {path}"), path=doubt))
    if any(load.role == "cupti" and load.state != "ok" for load in loading.loads):
        yield libraries.CUPTI_MISSING()
    if loading.environment and loading.environment.libdevice is False and loading.build.libdevice:
        yield libraries.LIBDEVICE_MISSING().softened("warning" if loading.build.libdevice == "always" else "info")


def _located(copy: Library) -> Text:
    name = f"{'CUDA' if copy.kind == 'cuda' else 'cuDNN'} {copy.version or ''}".strip()
    return Text(N_("{library} is in {folder}"), library=name, folder=copy.folder)
