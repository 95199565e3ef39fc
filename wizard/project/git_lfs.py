"""Large files that are not really there. A ZIP file, or a clone made without Git LFS, holds a pointer for each."""

import contextlib
import os
import stat

from wizard.project.walk import is_online_only, list_files

_POINTER_START = b"version https://git-lfs.github.com/spec/"
_MOST_POINTER_BYTES = 1024  # the format's own limit
_MOST_ATTRIBUTE_BYTES = 100_000


def first_pointer(folder: str) -> str | None:
    """Give the pointer nearest the top of a project, if its .gitattributes hands any file to Git LFS."""
    if b"filter=lfs" not in _small_file(os.path.join(folder, ".gitattributes"), _MOST_ATTRIBUTE_BYTES):
        return None
    for file in list_files(folder, with_data=True).files:
        if _small_file(os.path.join(folder, file), _MOST_POINTER_BYTES).startswith(_POINTER_START):
            return file
    return None


def _small_file(path: str, most_bytes: int) -> bytes:
    """Read an ordinary file of at most this size. Any other gives nothing."""
    with contextlib.suppress(OSError):
        status = os.stat(path)
        if stat.S_ISREG(status.st_mode) and status.st_size <= most_bytes and not is_online_only(status):
            with open(path, "rb") as file:
                return file.read()
    return b""
