"""Reads which Keras or TensorFlow saved a model, from a little of its file."""

import base64
import json
import os
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator

from wizard.catalog.builds import first_with_keras_3
from wizard.project.file_ends import both_ends
from wizard.project.model import Package, Place
from wizard.project.notes import Notes
from wizard.project.releases import all_releases
from wizard.project.structured import string, table
from wizard.versions import Version, parse, show

_MOST_BYTES = 2**20
_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_VERSION = rb"([1-3]\.[0-9]{1,2}\.[0-9]{1,2}(?:-tf)?)"
_INLINE_ATTRIBUTE = re.compile(rb"keras_version\0.{0,64}?" + _VERSION, re.DOTALL)
_HEAP_STRING = re.compile(rb"\0{7}(?<=[\x05-\x09]\0{7})" + _VERSION)
"""HDF5 keeps a string of variable length apart from its attribute's name, after its length in eight bytes."""
_LAMBDA_CODE = re.compile(rb'(?:"function": \[|"code": )"(4w[A-Za-z0-9+/]{30})')
"""The start of a marshalled function in Base64."""
_BYTECODE_MARKS = b"s\xf3"
_EARLY_INITIALISER = b'"class_name": "OrthogonalInitializer"'
"""Keras 3's first versions wrote this for every LSTM and GRU, and 3.16 refuses it."""
_KERAS_3 = (3,)
_FIRST_KERAS_NUMBERED_AS_TENSORFLOW = (2, 5)
_FIRST_WITH_NEW_WEIGHTS = (2, 12)
"""From here on, Keras expects another layout in a file whose name ends in .weights.h5."""
_INSIDE_TENSORFLOW = {"2.1.6-tf": "1.9", "2.2.4-tf": "1.13", "2.3.0-tf": "2.2", "2.4.0": "2.3"}
"""The first TensorFlow whose own Keras gave itself each version."""


def read_hdf5(notes: Notes, path: str) -> None:
    data = both_ends(path, _MOST_BYTES)
    if not data.startswith(_HDF5_SIGNATURE):
        return
    _read_layers(notes, data)
    match = b"keras_version" in data and (_INLINE_ATTRIBUTE.search(data) or _HEAP_STRING.search(data))
    if not match:
        return
    version = match[1].decode()
    is_misleading_name = path.endswith(".weights.h5") and parse(version) < _FIRST_WITH_NEW_WEIGHTS
    _add_keras(notes, version, below=_FIRST_WITH_NEW_WEIGHTS if is_misleading_name else ())


def read_keras_archive(notes: Notes, path: str) -> None:
    """Read a .keras file. Before Keras 2.12, a file of that name was HDF5."""
    if not zipfile.is_zipfile(path):
        read_hdf5(notes, path)
        return
    try:
        with zipfile.ZipFile(path) as archive, archive.open("metadata.json") as file:
            metadata = json.loads(file.read(_MOST_BYTES))
            if "config.json" in archive.namelist():
                _read_layers(notes, archive.open("config.json").read(_MOST_BYTES))
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError) as error:
        raise ValueError(error) from None
    _add_keras(notes, string(table(metadata), "keras_version"))


def read_saved_model(notes: Notes, path: str) -> None:
    """Read saved_model.pb, whose field meta_graphs.meta_info_def.tensorflow_version is near its start."""
    with open(path, "rb") as file:
        data = file.read(_MOST_BYTES)
    for number in (2, 1, 5):
        data = next((value for field, value in _fields(data) if field == number), b"")
    release = parse(data[:20].decode("ascii", "replace"))[:2]
    if release not in all_releases():
        return
    specifier = f">={show(release)}"
    # Keras 3 cannot load a Keras model from this format.
    if release < first_with_keras_3() and os.path.exists(os.path.join(os.path.dirname(path), "keras_metadata.pb")):
        specifier += f",<{show(first_with_keras_3())}"
    notes.add_limit("tensorflow", "model", specifier, f"TensorFlow {show(release)}", Place(notes.file))


def _add_keras(notes: Notes, version: str, below: Version = ()) -> None:
    """Limit TensorFlow to those whose Keras is as new as this one, and of the same generation."""
    release = parse(version)[:2]
    if not release:
        return
    too_new = show(below or first_with_keras_3())
    if release >= _KERAS_3:
        specifier = f">={show(first_with_keras_3())}"
        # Any Keras 3 runs on those, and each refuses the arguments that later ones have added.
        notes.constraints.append(Package("keras", f">={show(release)}", Place(notes.file), origin="import"))
    elif release >= _FIRST_KERAS_NUMBERED_AS_TENSORFLOW:
        specifier = f">={show(release)},<{too_new}"
    else:
        specifier = f">={_INSIDE_TENSORFLOW.get(version, '1.0')},<{too_new}"
    notes.add_limit("tensorflow", "model", specifier, f"Keras {version}", Place(notes.file))


def _read_layers(notes: Notes, data: bytes) -> None:
    """Add what the description of the model's layers asks for."""
    _add_lambdas_python(notes, data)
    if _EARLY_INITIALISER in data:
        notes.constraints.append(Package("keras", "<3.16", Place(notes.file), origin="import"))


def _add_lambdas_python(notes: Notes, data: bytes) -> None:
    """Limit Python to those that can load a Lambda layer, which holds the bytecode of the one that saved it.

    The numbers before the bytecode tell them apart: Python 3.8 added one, and 3.11 dropped the count of variables.
    """
    match = _LAMBDA_CODE.search(data) if b'"Lambda"' in data else None
    if not match:
        return
    third_number, mark_after_five = struct.unpack_from("<9xI8xB", base64.b64decode(match[1]))
    if mark_after_five not in _BYTECODE_MARKS:
        specifier, pythons = ">=3.8,<3.11", "3.8–3.10"
    elif third_number:
        specifier, pythons = "<3.8", "3.5–3.7"
    else:
        specifier, pythons = ">=3.11", "3.11+"
    notes.add_limit("python", "model", specifier, f"Python {pythons} (Lambda)", Place(notes.file))


def _fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """Give the numbers and values of a protocol buffer's string and message fields. The last may be cut short."""
    position = 0
    while position < len(message):
        key, position = _varint(message, position)
        number, wire_type = divmod(key, 8)
        if wire_type not in (0, 2):
            return
        value, position = _varint(message, position)
        if wire_type == 2:
            yield number, message[position : position + value]
            position += value


def _varint(data: bytes, position: int) -> tuple[int, int]:
    """Read one number, and give it with the position after it."""
    value = 0
    for index, byte in enumerate(data[position : position + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, position + index + 1
    return value, len(data)
