"""The rules of the architecture page, and of marking text for translation."""

import ast
import graphlib
import string
from pathlib import Path

import pytest

from scripts.translations import marked_messages

PACKAGE = Path(__file__).parents[1] / "wizard"
ENTRY_POINTS = {"__main__", "cli", "api", "legacy"}
"""They may use every layer, and no layer may use them."""
MAY_USE = {
    "host": "",
    "catalog": "",
    "project": "host catalog",
    "scan": "host catalog project",
    "diagnose": "catalog",
    "explain": "catalog diagnose",
    "plan": "catalog project diagnose",
    "setup": "host catalog project scan diagnose plan",
    "verify": "host catalog scan diagnose explain",
    "run": "host catalog project scan diagnose explain verify",
    "report": "host catalog scan diagnose explain setup verify",
    "ui": "host catalog project scan diagnose explain plan setup verify run report",
    "commands": "host catalog project scan diagnose explain plan setup verify run report ui",
}
"""The modules in the package's root are for all to use, and themselves use no layer."""


def module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_name(path): ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")}


def imports_of(module):
    """Every module that it imports, at any depth, with `from package import module` resolved."""
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


IMPORTS = {module: set(imports_of(module)) for module in MODULES}


def part_of(module):
    """The layer, entry point or root module that a module of the wizard belongs to."""
    return module.removeprefix("wizard.").partition(".")[0]


@pytest.mark.parametrize(
    ("library", "home"),
    [
        ("PySide6", "wizard.ui."),
        ("tensorflow", ("wizard.verify.child.", "wizard.resources.environment.")),
        ("pynvml", "wizard.host.driver_child"),
        ("subprocess", ("wizard.host.", "wizard.resources.environment.")),
        ("winreg", "wizard.host."),
    ],
)
def test_each_library_has_one_home(library, home):
    users = {module for module, names in IMPORTS.items() if any(name.split(".")[0] == library for name in names)}
    assert users
    assert [module for module in users if not module.startswith(home)] == []


def test_data_flows_one_way():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} - {*MAY_USE, *ENTRY_POINTS} == set()
    wrong = []
    for module, names in IMPORTS.items():
        part = part_of(module)
        if part in ENTRY_POINTS or module == "wizard":
            continue
        forbidden = {*MAY_USE, *ENTRY_POINTS} - {part, *MAY_USE.get(part, "").split()}
        wrong += [(module, name) for name in names if name.startswith("wizard.") and part_of(name) in forbidden]
    assert wrong == []


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: names - {module} for module, names in IMPORTS.items() if module != "wizard"}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) >= len(graph)  # a circle raises, and is named


def test_the_product_uses_no_old_path():
    used = {name for names in IMPORTS.values() for name in names if name.startswith("wizard.")}
    assert used - MODULES.keys() == set()


@pytest.mark.parametrize("layer", ["catalog", "diagnose", "plan"])
def test_rules_do_not_touch_the_system(layer):
    system = {"os", "sys", "pathlib", "ctypes", "shutil"}
    assert [module for module, names in IMPORTS.items() if part_of(module) == layer and names & system] == []


def test_marked_text_has_only_named_placeholders():
    fields = (field for message in marked_messages() for _text, field, *_form in string.Formatter().parse(message))
    assert [field for field in fields if field is not None and not field.isidentifier()] == []
