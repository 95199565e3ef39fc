"""Compiles Python 2 code for this Python, with lib2to3. Put here by TensorFlow GPU Wizard.

Python 2's meaning of /, zip and the like would silently change a program for Python 3. So it holds only in a program
that cannot be one. Any other file only gets its tabs expanded, and names such as xrange replaced.
"""

import ast
import functools
import os
import re
import sys
import warnings
from importlib.util import decode_source

import tf_gpu_wizard_semantics

_OLD_IMPORT = re.compile(
    r"^(?:(?:import|from) +(?:cPickle|c?StringIO|urllib2|ConfigParser|Tkinter)\b|sys\.setdefaultencoding)", re.MULTILINE
)
_AS_A_LIST = re.compile(r"^[^#\n]*\blen\((?:filter|map|zip)\(", re.MULTILINE)
_OLD_NAME = re.compile(
    r"\b(?:xrange|basestring|raw_input|execfile|cPickle|cStringIO|urllib2|iteritems|iterkeys|itervalues|has_key|izip)\b"
)
_FIXES_OF_NAMES = "xrange basestring raw_input execfile imports urllib dict has_key itertools itertools_imports reduce"
_OPTIONAL_FIXES = {"buffer", "idioms", "set_literal", "ws_comma"}
_IMPORTED = re.compile(r"^(?:from +([\w.]+) +)?import +([\w., ]+)", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)


class Translator:
    """Translates one program's files. Each method gives None for a file that Python can take as it is."""

    def __init__(self, notice):
        self._notice = notice
        self._is_python_2 = False

    def script(self, path):
        """Compile the script. It is in Python 2 also if only a module that it imports shows that."""
        if not self._is_python_2 and any(_needs_python_2(_source(each)) for each in _files_of_program(path)):
            self._begin_python_2()
        return self.module(path, False)

    def module(self, path, is_in_package):
        original = _source(path)
        if not original:
            return None
        source = original if _parses(original) else _without_tabs(original)
        if not self._is_python_2 and _needs_python_2(source):  # finding out takes a translation of its own
            self._begin_python_2()
        if self._is_python_2:
            return _compiled(source, path, _all_fixes(is_in_package), as_python_2=True)
        if _OLD_NAME.search(source):
            return _compiled(source, path, tuple(_FIXES_OF_NAMES.split()), as_python_2=False)
        return _code(source, path) if source != original else None

    def _begin_python_2(self):
        self._is_python_2 = True
        tf_gpu_wizard_semantics.start()
        sys.stderr.write(self._notice + "\n")


@functools.lru_cache(maxsize=None)
def _needs_python_2(source):
    """Whether only Python 2 can run this. A mistake in Python 3 code does not count."""
    source = _without_tabs(source)
    if _parses(source):
        return bool(_OLD_IMPORT.search(source) or _AS_A_LIST.search(source))
    tree = _translated(source, "", _all_fixes(False), print_is_statement=True)
    return tree is not None and not any(isinstance(node, ast.JoinedStr) for node in ast.walk(tree))


def _files_of_program(script):
    """List the script and the project's files that it imports at the top, however indirectly."""
    project = sys.modules.get("tf_gpu_wizard_project")
    found = [script]
    for path in found:
        for package, names in _IMPORTED.findall(_source(path)):
            modules = [package, *(f"{package}.{name}" for name in re.findall(r"[\w.]+", names))]
            for module in filter(None, (each.strip(".") for each in modules)):
                homes = project.homes_of(module.partition(".")[0]) if project else ()
                for folder in {os.path.dirname(script), os.path.dirname(path), *homes}:
                    stem = os.path.join(folder, *module.split("."))
                    files = (stem + ".py", os.path.join(stem, "__init__.py"))
                    found += [each for each in files if each not in found and os.path.isfile(each)]
    return found


def _compiled(source, path, fixes, as_python_2):
    tree = _translated(source, path, fixes, print_is_statement=as_python_2)
    if tree is None and as_python_2:  # such as print(x, end=""), in a file for both Pythons
        tree = _translated(source, path, fixes, print_is_statement=False)
    if tree is None:
        return None
    if as_python_2:
        tree = tf_gpu_wizard_semantics.as_python_2(tree)
    return _code(tree, path)


def _code(source, path):
    try:
        return compile(source, path, "exec")
    except SyntaxError:  # Python then reports it from the file itself
        return None


def _translated(source, path, fixes, print_is_statement):
    """Give the tree of the translation, or None where there is no valid one."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # lib2to3 warns of its own end
        from lib2to3.pgen2.parse import ParseError
        from lib2to3.pgen2.tokenize import TokenError

        try:
            return ast.parse(str(_tool(fixes, print_is_statement).refactor_string(source + "\n", path)), path)
        except (ParseError, TokenError, SyntaxError):
            return None


@functools.lru_cache(maxsize=None)
def _tool(fixes, print_is_statement):
    from lib2to3.refactor import RefactoringTool

    return RefactoringTool([f"lib2to3.fixes.fix_{each}" for each in fixes], {"print_function": not print_is_statement})


def _all_fixes(is_in_package):
    """List lib2to3's usual fixes. That of imports makes them relative, which works only inside a package."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from lib2to3.refactor import get_all_fix_names

    left_out = _OPTIONAL_FIXES | {"future"} | (set() if is_in_package else {"import"})
    return tuple(each for each in get_all_fix_names("lib2to3.fixes") if each not in left_out)


def _source(path):
    """Read a file. One that cannot be read counts as empty, so that Python itself says why."""
    try:
        with open(path, "rb") as file:
            return decode_source(file.read())
    except (OSError, SyntaxError, ValueError):
        return ""


def _parses(source):
    return _syntax_error(source) is None


def _syntax_error(source):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they come again when the file is compiled
        try:
            ast.parse(source)
        except (SyntaxError, ValueError) as error:
            return error
    return None


def _without_tabs(source):
    """Indent with spaces alone. To Python 2 a tab led to the next multiple of 8, and to many editors to that of 4."""
    wide = _INDENT.sub(lambda indent: indent.group().expandtabs(8), source)
    if "\t" in source and isinstance(_syntax_error(wide), IndentationError):
        return _INDENT.sub(lambda indent: indent.group().expandtabs(4), source)
    return wide
