"""Failures that show only once TensorFlow computes on the card: what each says, and the rule that foresees it."""

from collections.abc import Iterator
from dataclasses import dataclass

from wizard.catalog.builds import Build
from wizard.catalog.nvrtc import nvrtc_need
from wizard.diagnose import cures
from wizard.diagnose.cards import allocator_is_refused, allocator_may_fail, main_capability, main_card
from wizard.diagnose.findings import Cause, Finding, Snippet
from wizard.diagnose.library_state import Loading
from wizard.diagnose.library_versions import not_found
from wizard.diagnose.outdated import FlawKind, flaws
from wizard.i18n import N_, Text
from wizard.snapshot import Snapshot
from wizard.versions import Version, parse, show


@dataclass(frozen=True)
class Installation:
    """What the rules here judge: a GPU build on a PC, whether that was scanned or only described."""

    snapshot: Snapshot
    build: Build
    cudnn: Version
    """The one that would load; empty if that is not known."""
    suitable: Build
    """The build to recommend instead."""


def computing_findings(installation: Installation) -> Iterator[Finding]:
    """Apply every rule in this file. Where an earlier wizard is to blame, that is said in place of the warning."""
    own_flaws = flaws(installation.snapshot)
    if own_flaws:
        yield ENVIRONMENT_OUTDATED(*(flaw.reason for flaw in own_flaws))
    already_said = {_SAID_BY_FLAW.get(flaw.kind) for flaw in own_flaws}
    for rule in (_allocator, _fused_convolution, _nvrtc):
        finding = rule(installation)
        if finding and finding.cause not in already_said:
            yield finding


_OTHER_ALLOCATOR = N_("Use TensorFlow {suitable}, which reserves memory in another way.")
_FUSION_OFF = N_("Turn off XLA's fused convolution: set XLA_FLAGS in the terminal, or at the top of your program.")
_XLA_OFF = N_("Turn off XLA for your model: pass jit_compile=False to model.compile.")
_NEWER_CUDNN = N_("If your cuDNN is 9.5 or earlier, install a newer one.")
_KERAS_2 = N_("On a GTX 10 series or Volta card, use TensorFlow 2.15.")
_ADD_NVRTC = N_("Let the wizard repair this environment: it adds NVRTC where cuDNN looks for it.")

_FUSION_PASS = "cudnn-fused-convolution-rewriter"
FUSION_OFF_FLAG = f"--xla_disable_hlo_passes={_FUSION_PASS}"
FUSION_OFF_SNIPPET = Snippet(
    Text(N_("Before you import TensorFlow")),
    f'import os\nos.environ["XLA_FLAGS"] = os.environ.get("XLA_FLAGS", "") + " {FUSION_OFF_FLAG}"',
)
XLA_OFF_SNIPPET = Snippet(
    Text(N_("Where you compile your model")), 'model.compile(optimizer="adam", loss="mse", jit_compile=False)'
)
XLA_SNIPPETS = (FUSION_OFF_SNIPPET, XLA_OFF_SNIPPET)
"""For every finding whose fixes speak of turning off XLA's fused convolution."""
FUSION_OFF_CURE = (cures.variable("XLA_FLAGS", FUSION_OFF_FLAG), cures.wizard("save-setting"))

ALLOCATOR_REFUSED = Cause(
    "gpu-allocator-refused",
    "error",
    N_("The driver refused the way that TensorFlow 2.22 reserves the card's memory. The card is not short of memory."),
    N_("Use TensorFlow 2.21. Version 2.22 can fail in this way in WSL2 and on a virtual GPU."),
    cure=(cures.release("2.21"),),
)
LARGE_BLOCK_REFUSED = Cause(
    "gpu-allocator-refused",
    "error",
    N_("TensorFlow was refused one block of 4 GB or more, although the card had room for it at the start."),
    N_("In WSL2, use TensorFlow 2.21: version 2.22 cannot reserve so large a block there."),
    N_("Or use a smaller batch size."),
    N_("Outside WSL2, another program has probably taken the memory since. Close it and try again."),
    cure=(cures.release("2.21"),),
)
ALLOCATOR_UNSUPPORTED = Cause(
    "gpu-allocator-refused",
    "error",
    N_("TensorFlow {tensorflow} cannot reserve memory on {card}: its driver lacks virtual memory management."),
    _OTHER_ALLOCATOR,
    cure=(cures.release("{suitable}"),),
)
ALLOCATOR_AT_RISK = Cause(
    "gpu-allocator-refused",
    "warning",
    N_("In WSL2, TensorFlow {tensorflow} may be refused the card's memory, even when enough is free."),
    _OTHER_ALLOCATOR,
    cure=(cures.release("{suitable}"),),
)


def _allocator(installation: Installation) -> Finding | None:
    snapshot = installation.snapshot
    build = installation.build
    names = {"tensorflow": build.name, "suitable": installation.suitable.name}
    if allocator_is_refused(build, snapshot):
        card = next(card for card in snapshot.cards if card.virtual_memory is False)
        return ALLOCATOR_UNSUPPORTED(card=card.name, **names)
    return ALLOCATOR_AT_RISK(**names) if allocator_may_fail(build, snapshot) else None


XLA_CONVOLUTION_FAILED = Cause(
    "xla-convolution-failed",
    "error",
    N_("cuDNN cannot run the convolution that XLA, TensorFlow's compiler, made for this model."),
    _FUSION_OFF,
    _XLA_OFF,
    _NEWER_CUDNN,
    _KERAS_2,
    snippets=XLA_SNIPPETS,
    cure=FUSION_OFF_CURE,
)
EARLY_CUDNN_FOR_XLA = Cause(
    "cudnn-version",
    "warning",
    N_("With cuDNN {found}, TensorFlow {tensorflow} may fail to train a model that has convolutions."),
    N_("Install cuDNN 9.6 or later."),
    _FUSION_OFF,
    _XLA_OFF,
    snippets=XLA_SNIPPETS,
    cure=(cures.libraries(),),
)
OLD_CARD_FOR_XLA = Cause(
    "xla-convolution-failed",
    "warning",
    N_("On {card}, TensorFlow {tensorflow} may fail to train a model that has convolutions."),
    _FUSION_OFF,
    _XLA_OFF,
    _KERAS_2,
    snippets=XLA_SNIPPETS,
    cure=FUSION_OFF_CURE,
)


def _fused_convolution(installation: Installation) -> Finding | None:
    snapshot = installation.snapshot
    build = installation.build
    card = main_card(snapshot)
    if not _fuses_convolutions(snapshot):
        return None
    if card and build.fusion_may_fail(capability=main_capability(snapshot)):
        return OLD_CARD_FOR_XLA(card=card.name, tensorflow=build.name)
    if build.fusion_may_fail(cudnn=installation.cudnn):
        return EARLY_CUDNN_FOR_XLA(found=show(installation.cudnn[:3]), tensorflow=build.name)
    return None


def _fuses_convolutions(snapshot: Snapshot) -> bool:
    """Whether a Keras model would meet XLA's fused convolution, which the hook or a variable can prevent."""
    environment = snapshot.environment
    if environment is None:
        return True
    if environment.hook and not (environment.hook.settings.xla and environment.hook.settings.fused_convolution):
        return False
    wants_keras_2 = snapshot.system.variables.get("TF_USE_LEGACY_KERAS") in ("1", "true", "True")
    if wants_keras_2 and "tf-keras" in environment.packages:  # only Keras 3 turns XLA on by itself
        return False
    return _FUSION_PASS not in environment.xla_flags


NVRTC_MISSING = Cause(
    "nvrtc-missing",
    "error",
    N_("cuDNN cannot find NVRTC, a part of CUDA. The card gets listed, but the first convolution fails."),
    _ADD_NVRTC,
    N_("Or install NVRTC for your CUDA version, and link it as libnvrtc.so in cuDNN's folder."),
    cure=(cures.wizard("repair"),),
)
NVRTC_NOT_FOUND = Cause(
    "nvrtc-missing",
    "warning",
    N_("cuDNN {found} would not find NVRTC, a part of CUDA. Some convolutions may fail without it."),
    _ADD_NVRTC,
    N_("Or install NVRTC for your CUDA version, and add its folder to LD_LIBRARY_PATH."),
    cure=(cures.wizard("repair"),),
)
NVRTC_NOT_FOUND_IN_LOG = Cause(
    "nvrtc-missing",
    "warning",
    N_("cuDNN cannot find NVRTC, a part of CUDA. Some convolutions may fail without it."),
    *NVRTC_NOT_FOUND.fixes,
    cure=(cures.wizard("repair"),),
)


def _nvrtc(installation: Installation) -> Finding | None:
    snapshot = installation.snapshot
    load = Loading(snapshot, snapshot.environment, installation.build).nvrtc
    need = nvrtc_need(installation.cudnn)
    if load is None or need is None or load.state == "ok":
        return None
    absent = not_found([load.name])
    aborts = bool(need.aborts_from_glibc) and parse(snapshot.system.glibc) >= need.aborts_from_glibc
    if aborts and not load.doubt:
        return NVRTC_MISSING(absent)
    return NVRTC_NOT_FOUND(absent, found=show(installation.cudnn[:3]))


LAUNCH_TIMEOUT = Cause(
    "gpu-launch-timeout",
    "error",
    N_("One step took so long that the system stopped it, to keep the screen working."),
    N_("Use a smaller batch size, so that each step is shorter."),
    N_("If the PC has a second graphics card, connect the screen to that one."),
)

ENVIRONMENT_OUTDATED = Cause(
    "environment-outdated",
    "warning",
    N_("An earlier version of the wizard made this environment, with a fault that can stop training."),
    N_("Let the wizard mend it. It shows you the changes first, and your own files stay."),
    cure=(cures.wizard("repair"),),
)
_SAID_BY_FLAW: dict[FlawKind, Cause] = {
    "allocator": ALLOCATOR_AT_RISK,
    "fused-convolution": OLD_CARD_FOR_XLA,
    "nvrtc": NVRTC_NOT_FOUND,
}

NEEDS_FUSION_OFF = Cause(
    "gpu-needs-setting",
    "warning",
    N_("The card works, but only with XLA's fused convolution turned off."),
    _FUSION_OFF,
    snippets=(FUSION_OFF_SNIPPET,),
    cure=FUSION_OFF_CURE,
)
NEEDS_XLA_OFF = Cause(
    "gpu-needs-setting",
    "warning",
    N_("The card works, but only with XLA, TensorFlow's compiler, turned off."),
    _XLA_OFF,
    snippets=(XLA_OFF_SNIPPET,),
    cure=(cures.wizard("save-setting"),),
)
NEEDS_OTHER_CARD = Cause(
    "gpu-needs-setting",
    "warning",
    N_("TensorFlow works, but only on your other card, {card}."),
    N_("Choose that card with the environment variable CUDA_VISIBLE_DEVICES."),
    cure=(cures.wizard("save-setting"),),
)
XLA_FLAGS_REFUSED = Cause(
    "xla-failed",
    "error",
    N_("The variable {name} holds a setting that this TensorFlow does not understand."),
    N_("Empty {name}. Also remove it from the file or the line that sets it."),
    cure=(cures.variable("{name}", ""),),
)
NCCL_NOT_BUILT_IN = Cause(
    "gpu-compute-failed",
    "error",
    N_("The program shares its work between cards with NCCL, which TensorFlow for Windows lacks."),
    N_("Give MirroredStrategy another way to add up the cards' results, as in the snippet."),
    snippets=(
        Snippet(
            Text(N_("Where you make the strategy")),
            "tf.distribute.MirroredStrategy(cross_device_ops=tf.distribute.HierarchicalCopyAllReduce())",
        ),
    ),
)
CARD_MEMORY_FAULTY = Cause(
    "gpu-compute-failed",
    "error",
    N_("The card has reported a fault in its own memory. No software is to blame."),
    N_("Restart the PC. If it happens again, use another card, or have this one checked."),
    cure=(cures.typed("nvidia-smi -q -d ECC"),),
)
