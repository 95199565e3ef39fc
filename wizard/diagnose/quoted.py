"""The same rules, on versions that someone quotes."""

from collections.abc import Iterator
from dataclasses import dataclass

from wizard.catalog.builds import Build, find_build
from wizard.catalog.cuda import find_toolkit
from wizard.diagnose import library_versions as rules
from wizard.diagnose.card_findings import card_findings
from wizard.diagnose.cards import suitable_builds
from wizard.diagnose.causes import hardware, libraries, python, system
from wizard.diagnose.causes.computing import Installation, computing_findings
from wizard.diagnose.choice import choose_release
from wizard.diagnose.driver import driver_version_findings, missing_driver
from wizard.diagnose.environment import unsupported_for_any, unsupported_python
from wizard.diagnose.findings import Finding, has_error, root_cause_first
from wizard.diagnose.packages import is_past_windows_cut_off, package_findings, release_findings
from wizard.diagnose.situation import Shell, Situation
from wizard.diagnose.spellings import ABSENT as ABSENT
from wizard.diagnose.spellings import is_cut_short, plain
from wizard.diagnose.spellings import names_no_card as names_no_card
from wizard.diagnose.spellings import quoted_capabilities as quoted_capabilities
from wizard.diagnose.spellings import read_version as read_version
from wizard.i18n import N_, Text, _
from wizard.snapshot import Card, Driver, OsName, Snapshot, System
from wizard.versions import Version, below, parse, show

_FIRST_CUDNN_WITH_ZLIB = (8, 3)
_FIRST_CUDNN_KNOWN_WITHOUT_ZLIB = (8, 9, 5)


@dataclass(frozen=True)
class Quoted:
    """The versions that someone says that they have. None is not judged, and the text "none" means absent."""

    os: OsName
    gpu: str | None = None
    driver: str | None = None
    cuda: str | None = None
    cudnn: str | None = None
    python: str | None = None
    tensorflow: str | None = None
    numpy: str | None = None


def diagnose_quoted(stack: Quoted) -> list[Finding]:
    """Everything that is wrong with these versions together, root cause first."""
    gpu = plain(stack.gpu or "")
    capabilities = quoted_capabilities(gpu)
    capability = capabilities[-1] if capabilities else ()
    name = gpu
    if parse(gpu) in capabilities:
        name = _("A card of compute capability {capability}").format(capability=gpu)
    snapshot = Snapshot(stack.os, cards=(Card(name, show(capability)),), driver=Driver(version=stack.driver))
    choice = choose_release(snapshot)
    release = parse(stack.tensorflow)
    build = find_build(stack.os, release)

    findings = list(_software(stack, build, choice.build))
    if names_no_card(gpu):
        return root_cause_first([hardware.NO_CARD(), *findings])
    if is_cut_short(gpu) and not capabilities:
        findings.append(hardware.CARD_NAME_CUT_SHORT(card=gpu))
    elif gpu:
        findings += card_findings(stack.os, name, capabilities, build, choice.build if choice.gpu else None)
    if stack.driver == ABSENT:
        findings.append(missing_driver(stack.os))
    if not is_past_windows_cut_off(stack.os, release):
        findings += _libraries(stack, build, name, capability)
        findings += _driver_version(stack, build)
    if build and not has_error(findings):
        findings += computing_findings(Installation(snapshot, build, parse(stack.cudnn), choice.build))
    return root_cause_first(findings)


def quoted_situation(stack: Quoted, shell: Shell | None = None) -> Situation:
    """The quoted versions as the facts that advice is fitted to."""
    capabilities = quoted_capabilities(stack.gpu or "")
    return Situation(
        os=stack.os,
        tensorflow=show(parse(stack.tensorflow)),
        python=parse(stack.python)[:2],
        capability=capabilities[-1] if capabilities else (),
        driver=show(parse(stack.driver)),
        shell=shell,
        has_card=not names_no_card(stack.gpu or ""),
    )


def _software(stack: Quoted, build: Build | None, suitable: Build) -> Iterator[Finding]:
    """Judge Python, TensorFlow and NumPy."""
    release = parse(stack.tensorflow)
    interpreter = parse(stack.python)
    wanted = suitable if stack.tensorflow == ABSENT else build
    if stack.python == ABSENT:
        yield python.PYTHON_MISSING(python=show((build or suitable).python_max))
    elif wanted and interpreter and not wanted.supports_python(interpreter):
        yield (unsupported_python if wanted is build else unsupported_for_any)(wanted, interpreter)
    if stack.tensorflow == ABSENT:
        yield python.NOT_INSTALLED(suitable=suitable.name)
    elif release:
        yield from release_findings(stack.os, release)
        yield from package_findings(release, {"numpy": stack.numpy or ""}, {})
        if stack.numpy == ABSENT:
            yield python.PACKAGE_CLASH["numpy"](Text(N_("NumPy is not installed.")), name="NumPy")


def _libraries(stack: Quoted, build: Build | None, card: str, capability: Version) -> list[Finding]:
    """Judge CUDA and cuDNN."""
    cuda = parse(stack.cuda)[:2]
    cudnn = parse(stack.cudnn)
    problems = (_cuda_problem(stack, build, card, capability), _cudnn_problem(stack, build, card, capability))
    findings = list(filter(None, problems))
    if findings and cuda and cudnn:
        fitting = (each for each in suitable_builds(stack.os, capability, System()) if each.accepts_cudnn(cudnn))
        matching = next((each for each in fitting if each != build and not each.cuda_files_absent_from(cuda)), None)
        findings = [rules.with_other_way_out(finding, matching) for finding in findings]
    if build and not findings:
        findings += rules.untested_findings(build, cuda, cudnn)
        if stack.os == "windows" and _may_need_zlib(cudnn):
            findings.append(libraries.ZLIB_MAYBE_MISSING(found=show(cudnn[:3])))
        if len(cudnn) == 1 and len(build.cudnn) > 1:
            findings.append(system.COULD_NOT_CHECK(what=Text(N_("cuDNN's minor version"))))
    return findings


def _may_need_zlib(cudnn: Version) -> bool:
    """Whether this cuDNN for Windows may import zlibwapi.dll. Only a scan can tell whether that is there."""
    return cudnn >= _FIRST_CUDNN_WITH_ZLIB and below(cudnn, _FIRST_CUDNN_KNOWN_WITHOUT_ZLIB)


def _cuda_problem(stack: Quoted, build: Build | None, card: str, capability: Version) -> Finding | None:
    cuda = parse(stack.cuda)[:2]
    if stack.cuda == ABSENT:
        return rules.missing_cuda(build) if build else libraries.CUDA_ABSENT()
    if not cuda:
        return None
    if build:
        absent = build.cuda_files_absent_from(cuda)
        return rules.wrong_cuda(build, show(cuda), rules.not_found(absent)) if absent else None
    toolkit = find_toolkit(stack.os, cuda)
    if toolkit and below(capability, toolkit.min_cc):
        return libraries.CUDA_TOO_NEW_FOR_CARD(found=show(cuda), card=card)
    return None


def _cudnn_problem(stack: Quoted, build: Build | None, card: str, capability: Version) -> Finding | None:
    cudnn = parse(stack.cudnn)
    if stack.cudnn == ABSENT:
        return rules.missing_cudnn(build, capability) if build else libraries.CUDNN_ABSENT()
    return rules.cudnn_problem(build, cudnn, card, capability) if cudnn else None


def _driver_version(stack: Quoted, build: Build | None) -> Iterator[Finding]:
    """Judge the driver against the quoted CUDA, or against the build's own where that one will not do."""
    cuda = parse(stack.cuda)[:2]
    if build and (not cuda or build.cuda_files_absent_from(cuda)):
        cuda = build.cuda
    if stack.driver and parse(stack.driver):
        yield from driver_version_findings(stack.os, stack.driver, cuda)
