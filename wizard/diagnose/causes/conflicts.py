"""Requirements that cannot be met together, where TensorFlow has a part."""

from wizard.diagnose import cures
from wizard.diagnose.causes.installing import INSTALL_REQUIREMENT, MEET_REQUIREMENT
from wizard.diagnose.findings import Cause
from wizard.i18n import N_

_CODES = {"numpy": "numpy-incompatible", "protobuf": "protobuf-incompatible", "keras": "keras-incompatible"}
_TOGETHER = N_("Install {held} and {loosened} in one command, so that the installer picks a version that fits.")
_OWN_ENVIRONMENT = N_("If no version fits, give {other} an environment of its own.")


def tensorflow_needs(package: str) -> Cause:
    """The cause for a package whose installed or requested version TensorFlow refuses."""
    return _TENSORFLOW_NEEDS[_CODES.get(package, "package-conflict")]


def requirement_unmet(package: str) -> Cause:
    """The same as tensorflow_needs, where the release is not known."""
    return _UNMET[_CODES.get(package, "package-conflict")]


def rivals_over(package: str) -> Cause:
    """The cause for a package of which TensorFlow and another package need different versions."""
    return _RIVALS[_CODES.get(package, "package-conflict")]


_TENSORFLOW_NEEDS = {
    code: Cause(
        code,
        "error",
        N_("TensorFlow {tensorflow} needs {requirement}, and another version was asked for or installed."),
        INSTALL_REQUIREMENT,
        N_("If you need that other version, use a TensorFlow from the same year."),
        cure=MEET_REQUIREMENT,
    )
    for code in (*_CODES.values(), "package-conflict")
}
_UNMET = {
    code: Cause(
        code,
        "error",
        N_("TensorFlow needs {requirement}, and another version is installed."),
        INSTALL_REQUIREMENT,
        cure=MEET_REQUIREMENT,
    )
    for code in (*_CODES.values(), "package-conflict")
}
_RIVALS = {
    code: Cause(
        code,
        "error",
        N_("TensorFlow {tensorflow} needs {requirement}, but {other} needs {wanted}."),
        _TOGETHER,
        _OWN_ENVIRONMENT,
        cure=(cures.install("{held}", "{requirement}", "{loosened}"),),
    )
    for code in (*_CODES.values(), "package-conflict")
}
NEEDS_OTHER_TENSORFLOW = Cause(
    "package-conflict",
    "error",
    N_("{other} needs {wanted}, which is not the TensorFlow that you have or asked for."),
    _TOGETHER,
    N_("Or install {wanted} in a new environment."),
    cure=(cures.install("{held}", "{loosened}"),),
)
TENSORFLOW_STANDS_ALONE = Cause(
    "package-conflict",
    "error",
    _RIVALS["package-conflict"].title,
    N_("Use a TensorFlow later than {tensorflow}. If a requirements file names its version, remove that."),
    _OWN_ENVIRONMENT,
    cure=(cures.install("tensorflow>{tensorflow}", "{wanted}"),),
)
TWO_TENSORFLOWS_ASKED_FOR = Cause(
    "package-conflict",
    "error",
    N_("{one} and {other} were both asked for, but an environment holds only one TensorFlow."),
    N_("Keep only one of the two, in the command or in the requirements file."),
)
OLD_HALF_LEFT = Cause(
    "tf-install-broken",
    "error",
    N_("tensorflow-intel {old} is left over from before TensorFlow {tensorflow}, and shares its folder."),
    N_("Uninstall tensorflow-intel. That takes some of TensorFlow's files with it, so then write those again."),
    cure=(cures.uninstall("tensorflow-intel"), cures.restore("tensorflow=={tensorflow}.*")),
)
PINS_CLASH = Cause(
    "package-conflict",
    "error",
    N_("The version of {other} that was asked for cannot be installed beside {held}."),
    _TOGETHER,
    _OWN_ENVIRONMENT,
    cure=(cures.install("{held}", "{loosened}"),),
)
COMPANION_OUTGREW_PACKAGE = Cause(
    "package-conflict",
    "error",
    N_("{other} needs {wanted}, and another version is installed."),
    _TOGETHER,
    cure=(cures.install("{held}", "{loosened}"),),
)
LATER_VERSIONS_MOVED_ON = Cause(
    "package-conflict",
    "error",
    N_("From version {version} on, {other} needs {wanted}, but {held} was asked for too."),
    N_("Ask for an earlier {other} as well, and then run the command that failed again."),
    cure=(cures.install("{held}", "{other}<{version}"),),
)
PROJECT_ALLOWS_OTHER_PYTHONS = Cause(
    "python-unsupported",
    "error",
    N_("Your project allows Pythons that {name} does not. It needs Python {needed}."),
    N_('In pyproject.toml, change the Python requirement to "{needed}", and use such a Python.'),
)
_HELD = N_("A constraints file allows only {requirement}. In the wizard's environments, that keeps TensorFlow working.")
HELD_AGAINST_PACKAGE = Cause(
    "package-conflict",
    "error",
    _HELD,
    N_("Install {loosened}, so that the installer picks a version that fits. Unpin it in any requirements file."),
    _OWN_ENVIRONMENT,
    cure=(cures.install("{loosened}"),),
)
HELD_AGAINST_USER = Cause(
    "package-conflict",
    "error",
    _HELD,
    INSTALL_REQUIREMENT,
    N_("Or install {wanted} in a new environment."),
    cure=MEET_REQUIREMENT,
)
