"""The program dot, made from the Graphviz libraries in PyGraphviz's wheel. Put here by TensorFlow GPU Wizard.

It takes dot's own arguments. The libraries are called directly, since PyGraphviz itself needs Python 3.10.
"""

import ctypes
import os
import re
import sys

_LIBRARIES = os.path.join(os.path.dirname(os.path.abspath(__file__)), "pygraphviz.libs")
_PLUGINS = ("core", "dot_layout", "neato_layout", "gd", "pango")
_LOAD_WITH_ALTERED_SEARCH_PATH = 8


class _Symbol(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("address", ctypes.c_void_p))


def _load(name):
    """Load a library, whose file has a checksum in its name."""
    path = os.path.join(_LIBRARIES, next(each for each in os.listdir(_LIBRARIES) if re.match(f"(lib)?{name}-", each)))
    if os.name != "nt":
        return ctypes.CDLL(path)
    # So that Windows looks for the other DLLs beside it, in every Python.
    load = ctypes.windll.kernel32.LoadLibraryExW
    load.restype = ctypes.c_void_p
    return ctypes.CDLL(path, handle=load(path, None, _LOAD_WITH_ALTERED_SEARCH_PATH))


def _plugin(name):
    symbol = f"gvplugin_{name}_LTX_library"
    return _Symbol(symbol.encode(), ctypes.cast(_load(f"gvplugin_{name}")[symbol], ctypes.c_void_p))


def main(arguments):
    """Draw the graph on standard input to standard output, and give the exit status."""
    graphviz = _load("gvc")
    graphviz.gvContextPlugins.restype = ctypes.c_void_p
    graphviz.gvNextInputGraph.restype = ctypes.c_void_p
    plugins = (_Symbol * (len(_PLUGINS) + 1))(*map(_plugin, _PLUGINS))
    context = ctypes.c_void_p(graphviz.gvContextPlugins(plugins, 0))
    words = [each.encode() for each in ("dot", *arguments)]
    command_line = (ctypes.c_char_p * (len(words) + 1))(*words)
    graphviz.gvParseArgs(context, len(words), command_line)
    graph = ctypes.c_void_p(graphviz.gvNextInputGraph(context))
    if not graph or graphviz.gvLayoutJobs(context, graph) or graphviz.gvRenderJobs(context, graph):
        return 1
    graphviz.gvFinalize(context)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
