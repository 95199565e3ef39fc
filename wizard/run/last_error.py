"""Finds the error that stopped a program, in its output."""

import re

from wizard.explain.paths import MissingPath, missing_path

_ERROR_LINE = re.compile(r"^(?:\w+\.)*(?P<kind>\w*Error)\b.*", re.MULTILINE)
_IGNORED = re.compile(r"^Exception ignored [^\n]*\nTraceback[^\n]*\n(?:[ \t][^\n]*\n)*[^\n]*", re.MULTILINE)


def without_ignored_errors(output: str) -> str:
    """Give the output without the errors that Python ignored. Clean-up code raises them after the real one."""
    return _IGNORED.sub("", output)


def last_error(output: str) -> re.Match[str] | None:
    """Match the line of the last error. The group `kind` is its class, without the module."""
    errors = list(_ERROR_LINE.finditer(output))
    return errors[-1] if errors else None


def last_missing_path(output: str) -> MissingPath | None:
    """Give the path that the last error names as not being there."""
    error = last_error(without_ignored_errors(output))
    return missing_path(error.string, error.start()) if error else None
