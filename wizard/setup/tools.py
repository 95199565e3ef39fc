"""The two tools that do the installing: py-rattler for conda's packages and uv for wheels."""

import json
from collections.abc import Sequence
from urllib.parse import quote

from wizard.catalog.recipes import GRAPHVIZ_LIBRARIES, Pin
from wizard.catalog.tf1_mode import CONTRIB_FOLDER
from wizard.host.base import Host
from wizard.setup.context import SetupContext
from wizard.setup.sharing import NO_STOCK, Stock
from wizard.setup.transaction import Staging
from wizard.versions import Version, below

UV_LOCK = ".lock"
"""uv leaves it in every prefix that it looks at."""
_LARGEST_TOOL = 1 << 29
_EVERY_FILE = {"(.+)": r"\1"}
_WITHOUT_COMPILER = {"WRAPT_INSTALL_EXTENSIONS": "false"}
"""Left to itself, wrapt compiles an optional part wherever it finds a compiler."""
_FIRST_THAT_UV_COMPILES = (3, 7)
"""uv's compiler fails in an earlier Python, which then compiles each module as it is first imported."""
_FOREIGN = ("UV_", "PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX")


def tool_environ(shop: SetupContext) -> dict[str, str]:
    """Give the variables to run a tool with, without those that would aim it at another Python."""
    environ = {name: value for name, value in shop.target.environ().items() if not name.startswith(_FOREIGN)}
    return environ | {"PYTHONNOUSERSITE": "1"}


def stage_conda(
    shop: SetupContext,
    staging: Staging,
    pins: Sequence[Pin],
    source: str,
    rattler: Pin | None,
    folder: str | None = None,
    stock: Stock = NO_STOCK,
) -> None:
    """Lay conda packages from the store or the folder `source` out in the stage, for its root or for `folder` in that.

    `rattler` is the wheel to do it with, in WSL.
    """
    host = shop.target
    stage = staging.staged(folder) if folder else staging.folder
    shared = [pin for pin in pins if stock.links(host, pin, stage)]
    request: dict[str, object] = {
        "packages": [_reach(shop, source, pin, stock) for pin in pins if pin not in shared],
        "stage": stage,
        "prefix": folder or staging.root,
    }
    if rattler:
        unpacked = staging.scratch("rattler")
        host.changes.unpack(_reach(shop, source, rattler, stock), unpacked, _EVERY_FILE, _LARGEST_TOOL)
        request["rattler"] = unpacked
    if request["packages"]:
        run_conda(shop, staging.work, request)
    for pin in shared:  # last, since py-rattler would remove a package that it was not asked for
        host.changes.link_files(stock.links(host, pin, stage))
        host.changes.unpack(stock.archive(host, pin), stage, _EVERY_FILE, _LARGEST_TOOL)


def run_conda(shop: SetupContext, scratch: str, request: dict[str, object]) -> None:
    """Run host/conda_child.py, which describes the request."""
    host = shop.target
    file = host.path.join(scratch, "request.json")
    host.changes.write_text(file, json.dumps(request | {"scratch": host.path.join(scratch, "c")}))
    shop.wait_for(host.start_conda(file, shop.target.environ()), "py-rattler")


def unpack_uv(shop: SetupContext, pin: Pin, source: str, folder: str, stock: Stock = NO_STOCK) -> str:
    """Take the uv program out of its wheel, and give its path."""
    rules = {r".*/scripts/(uv(?:\.exe)?)": r"\1"}
    names = shop.target.changes.unpack(_reach(shop, source, pin, stock), folder, rules, _LARGEST_TOOL)
    return shop.target.path.join(folder, names[0])


def stage_graphviz(shop: SetupContext, staging: Staging, site: str, pin: Pin, source: str, stock: Stock) -> None:
    """Take Graphviz's libraries and licence out of PyGraphviz's wheel, into the stage."""
    rules = {rf"({GRAPHVIZ_LIBRARIES}/.+)": r"\1", r".*/(LICENSE\.graphviz)": rf"{GRAPHVIZ_LIBRARIES}/\1"}
    shop.target.changes.unpack(_reach(shop, source, pin, stock), staging.staged(site), rules, _LARGEST_TOOL)


def stage_contrib(shop: SetupContext, staging: Staging, site: str, pin: Pin, source: str, stock: Stock) -> None:
    """Take the Python files and sample data of contrib and examples out of TensorFlow 1's wheel, into the stage."""
    rules = {r"tensorflow_core/((?:contrib|examples)/.+\.(?:py|csv))": rf"{CONTRIB_FOLDER}/\1"}
    shop.target.changes.unpack(_reach(shop, source, pin, stock), staging.staged(site), rules, _LARGEST_TOOL)


def uv_install(uv: str, python: str, cache: str) -> list[str]:
    """Give the start of a uv command that installs only wheels, and heeds none of the user's uv settings."""
    quiet = ["--no-config", "--no-progress", "--color=never", "--no-python-downloads"]
    return [uv, "pip", "install", *quiet, f"--python={python}", f"--cache-dir={cache}", "--only-binary=:all:"]


def find_links(host: Host, folder: str) -> str:
    """Give uv's option for a folder of wheels. It is a file: URL, since uv would cut a path at a comma or a #."""
    path = quote(folder.replace(host.path.sep, "/"), safe="/:", errors="surrogateescape")
    is_share = host.os == "windows" and path.startswith("//")
    return f"--find-links=file://{path[2:]}" if is_share else f"--find-links=file:///{path.lstrip('/')}"


def stage_wheels(
    shop: SetupContext,
    staging: Staging,
    python: str,
    pins: Sequence[Pin],
    source: str,
    engine: Pin,
    stock: Stock = NO_STOCK,
    python_version: Version = (),
) -> None:
    """Install wheels from the store or the folder `source` into the stage, with no network. `engine` is uv's wheel.

    A pin of source is built by the environment's own setuptools, which must be in place by then.
    """
    uv = unpack_uv(shop, engine, source, staging.work, stock)
    stored = [pin for pin in pins if pin in stock.packages]
    kept = shop.options.cache if shop.target is shop.local and not shop.options.offline else None
    cache = shop.local.path.join(kept, "unpacked") if kept and not stored else staging.scratch("c")
    command = [*uv_install(uv, python, cache), "--offline", "--no-index", "--no-deps"]
    if not below(python_version, _FIRST_THAT_UV_COMPILES):
        command.append("--compile-bytecode")
    command += _what_to_stage(shop, staging, pins, source, stock)
    environ = tool_environ(shop)
    for pin in pins:
        if pin.is_source:
            command += [f"--no-binary={pin.name}", f"--no-build-isolation-package={pin.name}"]
            environ |= _WITHOUT_COMPILER
    shop.wait_for(shop.target.start(command, environ), "uv")
    shop.target.changes.delete(shop.target.path.join(staging.folder, UV_LOCK))
    for pin in stored:  # a stored wheel's large files are empty
        if links := stock.links(shop.target, pin, staging.staged(stock.site_packages)):
            shop.target.changes.link_files(links)


def stage_sources_with_pip(
    shop: SetupContext, staging: Staging, python: str, pins: Sequence[Pin], source: str, stock: Stock
) -> None:
    """Build pins of source into the stage with the environment's pip, which can drive a setuptools too old for uv."""
    command = [python, "-m", "pip", "install", "--isolated", "--disable-pip-version-check", "--no-cache-dir"]
    command += ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    command += _what_to_stage(shop, staging, pins, source, stock)
    shop.wait_for(shop.target.start(command, tool_environ(shop) | _WITHOUT_COMPILER), "pip")


def _what_to_stage(shop: SetupContext, staging: Staging, pins: Sequence[Pin], source: str, stock: Stock) -> list[str]:
    """Give the arguments, the same for uv and pip, that name the stage, the pins and the folders that hold them."""
    arguments = [f"--prefix={staging.folder}"]
    if stored := [pin for pin in pins if pin in stock.packages]:
        arguments.append(find_links(shop.target, _gather(shop, staging, stored, stock)))
    if stock.lacks(pins):
        arguments.append(find_links(shop.target, shop.target.reach(source)))
    # By name, not by file, or "pip freeze" would list paths into a cache that is gone.
    return [*arguments, *(f"{pin.name}=={pin.version}" for pin in pins)]


def _gather(shop: SetupContext, staging: Staging, pins: Sequence[Pin], stock: Stock) -> str:
    """Put these stored wheels into one folder, where uv can find no others, and give its path."""
    host = shop.target
    folder = staging.scratch("w")
    host.changes.link_files({host.path.join(folder, pin.file): stock.archive(host, pin) for pin in pins})
    return folder


def _reach(shop: SetupContext, source: str, pin: Pin, stock: Stock) -> str:
    """Give a stored or downloaded file's path as the target machine sees it."""
    if pin in stock.packages:
        return stock.archive(shop.target, pin)
    return shop.target.reach(shop.local.path.join(source, pin.file))
