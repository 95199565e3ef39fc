"""Tells code that Python 3 cannot run as it stands: Python 2, and tabs mixed with spaces."""

import ast
import re
import warnings

from wizard.project.code_text import is_guarded, without_comments_and_strings

FIRST_WITHOUT_LIB2TO3 = (3, 13)
"""The environment translates Python 2 with that library."""
_PRINT_IN_SOURCE = re.compile(r"""print(?<![\w.]print)(?:[ \t]+\w|[ \t]*["'>\[])""")
_PRINT = re.compile(r"[\n:][ \t]*print(?=[ \t]+(?![ \t(=])|>>)")
"""In text whose strings are gone."""
_EXCEPT = re.compile(r"except [\w.]+, *\w+:")
_IMPORT = re.compile(r"\n[ \t]*(?:(?:import|from) (?:cPickle|c?StringIO|urllib2|ConfigParser|Tkinter)\b|reload\(sys\))")
_METHOD = re.compile(r"\.(?:iter(?:items|keys|values)\(\)|has_key\()")
_AS_A_LIST = re.compile(r"len\((?:filter|map|zip)\(")
_XRANGE = re.compile(r"xrange(?<![\w.]xrange)\(")
_GIVES_XRANGE = re.compile(r"import .*\bxrange\b|\bxrange *=")


def first_old_line(source: str) -> int:
    """Give the number of a line that shows it, or 0."""
    signs = [_PRINT] if _PRINT_IN_SOURCE.search(source) else []
    signs += [each for each in (_EXCEPT, _IMPORT, _METHOD, _AS_A_LIST) if each.search("\n" + source)]
    if _XRANGE.search(source) and not _GIVES_XRANGE.search(source):
        signs.append(_XRANGE)
    # Cleaning is slow, and is needed only where the source has a sign.
    text = "\n" + without_comments_and_strings(source) if signs else ""
    for sign in signs:
        for match in sign.finditer(text):
            if sign in (_PRINT, _EXCEPT) or not is_guarded(text, match.end()):
                return text.count("\n", 0, match.end())
    return _line_with_mixed_tabs(source)


def _line_with_mixed_tabs(source: str) -> int:
    if "\t" not in source or "\n " not in source:
        return 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            ast.parse(source)
        except TabError as error:
            return error.lineno or 1
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            pass
    return 0
