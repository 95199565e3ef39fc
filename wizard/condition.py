"""What has befallen an environment's folder, whatever its packages are. It is a part of the snapshot."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Condition:
    """The defaults describe a folder to which nothing has happened. A stored format, so fields are only added."""

    moved_from: str | None = None
    """Where it was when the wizard set it up or repaired it, if it has been moved or copied since."""
    has_records: bool = False
    """Whether it holds the wizard's own records of changes, with which they can be undone."""
    is_half_changed: bool = False
    """Whether the wizard was stopped while it moved files into it, or back."""
    unreadable: str | None = None
    """A folder or file of its packages, or its marker, that this user may not read."""
    pip_leftovers: tuple[str, ...] = ()
    """The names of the folders, such as ~umpy, that pip renamed and then did not delete."""
    half_removed: tuple[str, ...] = ()
    """The packages that TensorFlow needs and that pip has left so, each as a requirement such as numpy==1.26.4."""
    activates: str | None = None
    """The folder that a virtual environment's activate script names, if nothing is there any more."""
