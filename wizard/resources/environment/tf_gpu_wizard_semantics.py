"""What Python 2 meant and lib2to3 leaves out: division, and pickles. Put here by TensorFlow GPU Wizard."""

import ast
import builtins
import copy
import importlib
import operator
import pickle
import sys

_HELPERS = "_as_in_python_2"
"""The built-in name by which translated code reaches this module."""


def start():
    """Prepare this process for translated code."""
    setattr(builtins, _HELPERS, sys.modules[__name__])
    builtins.reload = importlib.reload  # lib2to3 has a fix for it only from Python 3.7
    sys.setdefaultencoding = lambda _encoding: None  # it was called to get UTF-8, which is now the default


def as_python_2(tree):
    """Give the tree with calls to this module where the two Pythons differ."""
    return ast.fix_missing_locations(_Rewriter().visit(tree))


class _Rewriter(ast.NodeTransformer):
    def __init__(self):
        self._divides_as_python_3 = False

    def visit_ImportFrom(self, node):
        if node.module == "__future__" and any(each.name == "division" for each in node.names):
            self._divides_as_python_3 = True
        return node

    def visit_BinOp(self, node):
        self.generic_visit(node)
        return (
            self._division(node.left, node.right, node) if self._is_old_division(node, node.left, node.right) else node
        )

    def visit_AugAssign(self, node):
        self.generic_visit(node)
        has_call = any(isinstance(each, ast.Call) for each in ast.walk(node.target))  # which would be made twice
        if has_call or not self._is_old_division(node, node.value):
            return node
        dividend = copy.copy(node.target)
        dividend.ctx = ast.Load()
        quotient = self._division(dividend, node.value, node)
        quotient.func = _helper("divide_in_place")
        return ast.copy_location(ast.Assign([node.target], quotient), node)

    def visit_Call(self, node):
        self.generic_visit(node)
        called = (getattr(getattr(node.func, "value", None), "id", ""), getattr(node.func, "attr", ""))
        if called[0] in ("pickle", "cPickle", "pkl") and called[1] in ("load", "loads", "dump"):
            node.func = _helper(called[1])
        return node

    def _is_old_division(self, node, *operands):
        has_fraction = any(isinstance(value, float) for each in operands for _name, value in ast.iter_fields(each))
        return isinstance(node.op, ast.Div) and not (self._divides_as_python_3 or has_fraction)

    def _division(self, left, right, node):
        return ast.copy_location(ast.Call(_helper("divide"), [left, right], []), node)


def divide(left, right, in_place=False):
    """Divide as Python 2 did, which rounded down between whole numbers."""
    if hasattr(type(left), "__div__"):  # TensorFlow and the program's own classes say themselves what it meant
        return left.__div__(right)
    if all(isinstance(each, int) or _kind(each) in ("b", "i", "u") for each in (left, right)):
        return operator.ifloordiv(left, right) if in_place else left // right
    return operator.itruediv(left, right) if in_place else left / right


def divide_in_place(left, right):
    return divide(left, right, in_place=True)


def _kind(value):
    """Give NumPy's letter for the type of an array or number."""
    return getattr(getattr(value, "dtype", None), "kind", "")


def load(file, encoding="latin1", **options):
    """Read a pickle. Python 2 took a file in text mode too, and its strings were bytes."""
    return pickle.load(getattr(file, "buffer", file), encoding=encoding, **options)


def loads(data, encoding="latin1", **options):
    return pickle.loads(data, encoding=encoding, **options)


def dump(obj, file, protocol=None):
    pickle.dump(obj, getattr(file, "buffer", file), protocol)


def _helper(name):
    return ast.Attribute(ast.Name(_HELPERS, ast.Load()), name, ast.Load())
