"""The findings about a project, and about the way that was planned for it."""

from collections.abc import Iterator

from wizard.diagnose import cures
from wizard.diagnose.findings import Cause, Finding
from wizard.i18n import N_, Text
from wizard.project.model import Needs
from wizard.project.wording import evidence_words, unread_words

_NAME_A_VERSION = N_("If you know which version it was written for, name it with --tensorflow.")
_ON_PROCESSOR = (cures.wizard("processor", "{version}", "{project}"),)
_MOST_LINES = 8

NO_SUCH_VERSION = Cause(
    "project-conflict",
    "error",
    N_("The TensorFlow that this project asks for cannot be had for this PC."),
    _NAME_A_VERSION,
)
NEAREST_VERSION = Cause(
    "project-conflict",
    "error",
    NO_SUCH_VERSION.title,
    N_("Use TensorFlow {tensorflow}, the nearest version that this PC can have. The code may need changes."),
    _NAME_A_VERSION,
    cure=(cures.wizard("new", "{tensorflow}", "{project}"),),
)
CONFLICT = Cause(
    "project-conflict",
    "warning",
    N_("Parts of this project need different versions. The plan follows the strongest evidence, listed first."),
    N_("Follow the plan, and expect the other parts to need changes."),
    N_("To plan for one of those instead, give its file or folder."),
    _NAME_A_VERSION,
    cure=(cures.wizard("new", project="{project}"),),
)
UNPINNED = Cause(
    "project-unpinned", "info", N_("Nothing in this project says which TensorFlow it needs."), _NAME_A_VERSION
)
OF_ITS_TIME = Cause(
    "project-unpinned",
    "info",
    N_("This code was last changed on {day}, so it gets TensorFlow {tensorflow}, and not the newest."),
    _NAME_A_VERSION,
)
NO_TENSORFLOW = Cause(
    "project-unpinned",
    "warning",
    N_("This project does not seem to use TensorFlow."),
    N_("Check that this is the right file or folder."),
)
UNREAD = Cause(
    "project-unreadable",
    "warning",
    N_("Some of this project could not be read, so the plan may miss something."),
    N_("Look at the files that are named here."),
)
OTHER_SOURCES = Cause(
    "project-sources",
    "info",
    N_("This project installs from other places than the usual package index."),
    N_("Go on only if you trust them: installing a package can run its code."),
)
UNKNOWN_IMPORTS = Cause(
    "project-sources",
    "info",
    N_("The wizard does not know which packages these modules come from, and will not guess."),
    N_("If one is missing when you run the project, look for its package in the project's instructions."),
)
HAS_PYTHON_2 = Cause(
    "python-unsupported",
    "info",
    N_("Some of this code was written for Python 2. The new environment translates it as it runs."),
    N_("Run its .py files there as usual. A notebook's cells are not translated."),
)
NEEDS_WSL = Cause(
    "tf-cpu-only",
    "info",
    N_("On Windows itself, TensorFlow {tensorflow} cannot use the card. It can in WSL2."),
    N_("For the steps, run: {command}"),
)
WRONG_NUMBERS = Cause(
    "gpu-too-new",
    "error",
    N_("{card} is too new for TensorFlow {tensorflow}: with CUDA {cuda} it can hang or give wrong numbers."),
    N_("Run this version on the processor. That is slower, but the results are right."),
    N_("To use the card, take one of the other versions that are offered, and adapt the code."),
    cure=_ON_PROCESSOR,
)
ONLY_OLDER_CARDS = Cause(
    "gpu-too-new",
    "warning",
    N_("TensorFlow {tensorflow} can give wrong numbers on an RTX 30 or later card."),
    N_("If yours is one, run this version on the processor."),
    cure=_ON_PROCESSOR,
)
NEWER_THAN_CUDA_9 = Cause(
    "gpu-too-new",
    "warning",
    N_("{card} is newer than the CUDA of TensorFlow {tensorflow}, and some programs fail on it."),
    N_("If yours does, use TensorFlow 1.15, or run this version on the processor."),
    cure=(cures.wizard("new", "1.15", "{project}"),),
)
PROCESSOR_ONLY = Cause(
    "tf-cpu-only",
    "error",
    N_("TensorFlow {tensorflow} cannot use the card on this PC."),
    N_("Run this version on the processor. That is slower, but the results are right."),
    cure=_ON_PROCESSOR,
)
CANNOT_START = Cause(
    "tf-install-broken",
    "error",
    N_("TensorFlow {tensorflow} cannot start on this PC: it needs a processor with AVX, or a newer Linux."),
    N_("Use an earlier TensorFlow. The wizard's check names the one that supports your card."),
    cure=(cures.new_environment(),),
)


def project_findings(needs: Needs) -> Iterator[Finding]:
    """Say what is doubtful about a project, on any PC."""
    limits = [each for each in needs.evidence if each.kind != "hint"]
    overruled = [each for each in limits if each.overruled][:_MOST_LINES]
    if overruled:
        followed = [each for each in limits if not each.overruled][:_MOST_LINES]
        yield CONFLICT(*map(evidence_words, followed + overruled), project=needs.path)
    if not any(each.subject == "tensorflow" for each in limits):
        uses_it = needs.tensorflow_packages or any(each.module in ("tensorflow", "keras") for each in needs.imports)
        yield UNPINNED() if uses_it or any("keras" in each.name for each in needs.packages) else NO_TENSORFLOW()
    if needs.python_2:
        yield HAS_PYTHON_2(needs.python_2.words)
    if needs.unread:
        yield UNREAD(*map(unread_words, needs.unread[:_MOST_LINES]))
    sources = [each for each in needs.sources if each.kind != "channel"]
    if sources:
        yield OTHER_SOURCES(*(Text("{place}: {text}", place=each.place.words, text=each.address) for each in sources))
    unknown = needs.unknown_imports
    if unknown:
        yield UNKNOWN_IMPORTS(*(Text("{place}: {text}", place=each.place.words, text=each.module) for each in unknown))
