"""A package's name, perhaps with versions, as a user types it after a command."""

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from wizard.errors import InputError
from wizard.i18n import _

_MEANT = {
    "sklearn": "scikit-learn", "skimage": "scikit-image", "cv2": "opencv-python", "opencv": "opencv-python",
    "pil": "pillow", "yaml": "pyyaml", "pytorch": "torch", "absl": "absl-py",
    "python-graphviz": "graphviz",  # conda's export lists it among pip's
}  # fmt: skip
"""Names that people list, and that the index refuses or lacks."""
_LIST_ENDINGS = (".txt", ".toml", ".yml", ".ipynb", "environment.yaml")  # ruamel.yaml is a package


def typed_requirement(text: str) -> Requirement:
    """Parse it, and give the name its normal form. Raises InputError, also for a file, an address or a marker."""
    # These would pass for names, and the packages of those names are strangers'.
    if text.lower().endswith(_LIST_ENDINGS):
        words = _("{text} is a file. To install what it lists, run this in its folder: tf-gpu-wizard setup --project .")
        raise InputError(words.format(text=text))
    if text.lower() == "install":
        raise InputError(_('Give only the names of the packages, without "pip install".'))
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        requirement = None
    if requirement is None or requirement.url or requirement.marker:
        words = _('"{text}" is not the name of a package. Write it like opencv-python or "tqdm>=4".')
        raise InputError(words.format(text=text))
    requirement.name, specifier = as_meant(canonicalize_name(requirement.name), str(requirement.specifier))
    requirement.specifier = SpecifierSet(specifier)
    return requirement


def as_meant(name: str, specifier: str) -> tuple[str, str]:
    """Give the package that a well-known wrong name stands for. The stand-in sklearn was numbered 0.0."""
    if name not in _MEANT:
        return name, specifier
    is_real_version = name != "pil" and not specifier.startswith("==0.0")
    return _MEANT[name], specifier if is_real_version else ""
