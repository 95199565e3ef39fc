"""A program that was written for Python 2."""

from wizard.diagnose.causes import programs
from wizard.diagnose.findings import Finding
from wizard.explain.rules.rule import LogRule, RuleInput

_BUILDING = ("subprocess-exited-with-error", "setup.py egg_info")
"""pip is running a package's setup.py, which is not the user's to convert."""


def _in_program(seen: RuleInput) -> Finding | None:
    return None if seen.is_in_package else programs.WRITTEN_FOR_PYTHON_2()


RULES = (
    LogRule(
        _in_program,
        "SyntaxError: Missing parentheses in call to '{print|exec}'",
        "NameError: name '{xrange|basestring|raw_input|unichr|execfile}' is not defined",
        "reload(sys)…NameError: name 'reload' is not defined",
        "except {name}, {e|ex|exc|err|error|msg}:…SyntaxError: {invalid syntax|multiple exception types}",
        "No module named '{cPickle|cStringIO|StringIO|urllib2|ConfigParser|Tkinter}'",
        "'dict' object has no attribute '{iteritems|iterkeys|itervalues|has_key}'",
        unless=_BUILDING,
        from_program=True,
    ),
)
