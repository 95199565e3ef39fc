"""A protobuf that is damaged, or that does not fit the code which was generated for it.

That code is often another package's, so TensorFlow's own limits may be met while the program still fails.
"""

import re

from wizard.diagnose.causes import neighbours, python
from wizard.diagnose.findings import Finding
from wizard.explain.frames import PROGRAM, TENSORFLOW, protobuf_user
from wizard.explain.rules.rule import LogRule, RuleInput, failed_import_from
from wizard.versions import parse, show

DAMAGED = python.PACKAGE_DAMAGED["protobuf"](name="protobuf")
_FIRST_TO_CHECK_VERSIONS = "5.28"
_GENERATED_BY_THE_USER = (PROGRAM, "object_detection")
"""The Object Detection API has its users run protoc."""
_COME_WITH_TENSORFLOW = (*TENSORFLOW, "keras", "tensorboard")
_LAST_FOR_OLD_PROTOBUF = (2, 11)
_IN_METADATA = re.compile(r"tensorflow_metadata[/\\]proto")
_TRACEBACK_REACH = 3000
_REACH = 500


def _too_new(requirement: str) -> Finding:
    return python.PACKAGE_TOO_NEW_IN_LOG["protobuf"](name="protobuf", requirement=requirement)


def _too_old(requirement: str) -> Finding:
    return python.PACKAGE_TOO_OLD_IN_LOG["protobuf"](name="protobuf", requirement=requirement)


def _generated_for(version: str, seen: RuleInput) -> Finding:
    """The finding for code from a later protoc. Most releases of TensorFlow refuse the protobuf that it needs."""
    nearby = seen.text_around(_REACH)
    # tensorflow-datasets logs the message far above its traceback.
    if "tensorflow_metadata" in nearby or _IN_METADATA.search(seen.text):
        return neighbours.GENERATED_FOR_NEWER_PROTOBUF(name="tensorflow-metadata")
    if seen.failing_package in _GENERATED_BY_THE_USER and "_pb2.py" in nearby:
        return neighbours.GENERATED_BY_NEWER_PROTOC()
    return _too_old(f"protobuf>={version}")


def _lacks_version_check(seen: RuleInput) -> Finding:
    return _generated_for(_FIRST_TO_CHECK_VERSIONS, seen)


def _refused_by_version_check(seen: RuleInput) -> Finding | None:
    generated = parse(seen.values["version"])[:3]
    return _generated_for(show(generated), seen) if generated > parse(seen.values["other"]) else None


def _generated_long_ago(seen: RuleInput) -> Finding:
    """Going back to an old protobuf suits an old TensorFlow, and would stop a later one."""
    user = protobuf_user(seen.text_before(_TRACEBACK_REACH))
    is_old_release = max(seen.facts.possible_releases) <= _LAST_FOR_OLD_PROTOBUF
    if user is None or user in _COME_WITH_TENSORFLOW or is_old_release:
        return _too_new("protobuf<3.20")
    return neighbours.GENERATED_BY_OLDER_PROTOC()


RULES = (
    LogRule(
        _generated_long_ago,
        "Descriptors cannot {not |}be created directly",
        "Downgrade the protobuf package to 3.20.x or lower",
    ),
    LogRule(_too_new("protobuf<3.20"), "module 'google._upb._message' has no attribute 'Message'"),
    LogRule(_too_new("protobuf<5"), "unexpected keyword argument 'including_default_value_fields"),
    LogRule(
        _too_new("protobuf<6"),
        "'{MessageFactory|SymbolDatabase}' object has no attribute 'GetPrototype'",
        may_pass=True,
    ),
    LogRule(
        _too_new("protobuf<7"),
        "FieldDescriptor' object has no attribute 'label'",
        "unexpected keyword argument 'float_precision'",
    ),
    LogRule(_too_new("protobuf<3.18"), "protobuf requires Python '"),
    LogRule(
        neighbours.PROTOS_NOT_GENERATED,
        "cannot import name '{name}_pb2' from 'object_detection.protos'",
        "from object_detection.protos import {name}_pb2 ImportError",
        from_program=True,
    ),
    LogRule(_lacks_version_check, "cannot import name {'|}runtime_version"),
    LogRule(_refused_by_version_check, "Gencode/Runtime…: gencode {version} runtime {other}"),
    LogRule(_too_old("protobuf>=5.26"), "unexpected keyword argument 'always_print_fields_with_no_presence'"),
    # 3.20 is the one series that runs both the code from before it and the code from after it.
    LogRule(_too_old("protobuf==3.20.3"), "cannot import name {'|}builder"),
    LogRule(
        _too_old("protobuf>=3.12,<3.20"),
        "unexpected keyword argument '{serialized_options|serialized_pb|syntax|create_key}'",
        "file=DESCRIPTOR),…unexpected keyword argument 'file'",
        "has no attribute '_internal_create_key'",
        "'EnumTypeWrapper' object has no attribute 'DT_",
        "'NoneType' object has no attribute '{message|enum}_types_by_name'",
        "cannot import name {'|}symbol_database",
    ),
    LogRule(
        python.PACKAGE_CLASH["protobuf"](name="protobuf"),
        "Detected {incompatible|mismatched} Protobuf Gencode/Runtime",
        "google.protobuf.runtime_version.VersionError",
        "FieldDescriptor' object has no attribute 'is_repeated'",
        "google._upb._message.{name}' object has no attribute",
        "google.protobuf.pyext._message.{name}' object has no attribute",
    ),
    LogRule(neighbours.TWO_PROTOBUF_LIBRARIES, "of the Protocol Buffer runtime library"),
    LogRule(
        DAMAGED,
        "cannot import name '{name}' from 'google.protobuf",
        "module 'google.protobuf{module}' has no attribute",
        *failed_import_from("google.protobuf"),
        "from google.protobuf…No module named {'|}google{!.}",
        "Couldn't find field google.protobuf.",
        "No module named {'|}{google.|}protobuf",
        "expected bytes, Descriptor found",
        "Couldn't build proto file into descriptor pool",
        "Invalid file descriptor data passed to EncodedDescriptorDatabase",
        "cannot import name {'|}descriptor_pb2",
        "Descriptors should not be created directly",
        "import _message ImportError",
    ),
)
