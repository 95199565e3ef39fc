"""Writes a private environment to a lock file."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace

from wizard.catalog.recipes import LATER_PYTHONS, TESTED_LIBRARIES, Pin, Recipe, find_recipe, later_python, recipes
from wizard.diagnose.origin import made_from
from wizard.errors import InputError
from wizard.host.base import Host
from wizard.i18n import N_, Text, _
from wizard.plan import github
from wizard.plan.folders import site_packages_in
from wizard.plan.lock import own_wheels
from wizard.plan.lock_file import lock_file_of
from wizard.setup.context import SetupContext
from wizard.setup.download import network_explained
from wizard.setup.failures import explained
from wizard.setup.index import Index
from wizard.setup.progress import Progress
from wizard.setup.solver import platform_of
from wizard.snapshot import Environment, OsName, Snapshot
from wizard.versions import parse

_LARGEST_RECORD = 1 << 24


def export_environment(context: SetupContext, snapshot: Snapshot, path: str) -> tuple[Text, ...]:
    """Write the chosen environment, as it is now, to a lock file. Returns what had to be left out.

    The package index is asked only for the checksums of packages that the wizard did not install.
    """
    environment = snapshot.environment
    origin = made_from(snapshot.os, environment)
    recipe = find_recipe(snapshot.os, origin.recipe) if origin else None
    if environment is None or origin is None or recipe is None or environment.tensorflow is None:
        raise InputError(_("Only an environment that the wizard has set up can be exported. Choose one with --python."))
    _require_replaceable(context, path)
    with explained():
        versions, from_addresses = _installed(context, snapshot, environment)
        conda = _conda_pins(context, environment, recipe)
        versions = {name: version for name, version in versions.items() if all(name != pin.name for pin in conda)}
        from_addresses -= {pin.name for pin in conda}
        known = {pin.name: pin for pin in (*recipe.contents(), *own_wheels(origin)) if not pin.subdir}
        wheels = [known[name] for name in versions if name in known and known[name].version == versions[name]]
        unknown = {name: versions[name] for name in versions.keys() - {pin.name for pin in wheels}}
        for pin in _looked_up(context, snapshot, environment, unknown):
            wheels.append(replace(pin, group=known[pin.name].group) if pin.name in known else pin)
        # uv is a tool in the recipe, but an ordinary package where the user has installed it.
        wheels = [replace(pin, group="tensorflow") if pin.is_tool else pin for pin in wheels]
        file = lock_file_of(recipe, origin.gpu, (*conda, *wheels), origin.spec.tf1_mode)
        context.local.changes.write_text(path, file.text())
    left_out = (versions.keys() - {pin.name for pin in wheels}) | from_addresses
    words = N_("{name} is left out, as it did not come from the package index.")
    return tuple(Text(words, name=name) for name in sorted(left_out))


def _require_replaceable(context: SetupContext, path: str) -> None:
    """Refuse to write over anything but an earlier lock file."""
    host = context.local
    if host.list_folder(path) or (host.is_file(path) and '"wizard":' not in host.read_text(path, 100)):
        raise InputError(_("{path} is there already, and is no lock file. Choose another name.").format(path=path))


def _installed(context: SetupContext, snapshot: Snapshot, environment: Environment) -> tuple[dict[str, str], set[str]]:
    """Give the versions of the packages from the index, and the names of those from a folder or an address."""
    host = context.target
    site = site_packages_in(snapshot.os, environment.prefix, parse(environment.version)[:2])
    wheels = host.changes.installed_wheels(site)
    direct = {
        name for name, each in wheels.items() if host.is_file(host.path.join(site, each.record, "direct_url.json"))
    }
    from_github = {name.rpartition("-")[0] for name in host.list_folder(host.path.join(site, github.FOLDER))}
    return {name: each.version for name, each in wheels.items() if name not in direct}, direct | from_github


def _looked_up(
    context: SetupContext, snapshot: Snapshot, environment: Environment, versions: Mapping[str, str]
) -> Iterator[Pin]:
    if not versions:
        return
    context.report(Progress("lookup"))
    platform = platform_of(snapshot.os == "windows", environment.version or "", parse(snapshot.system.glibc))
    with network_explained(), context.sources() as sources:
        index = Index(sources)
        index.read_ahead(versions)
        yield from filter(None, (index.pin(name, version, platform) for name, version in versions.items()))


def _conda_pins(context: SetupContext, environment: Environment, recipe: Recipe) -> list[Pin]:
    """Find the pin of each conda package. Its Python may be another recipe's, and an earlier wizard's no recipe's."""
    host = context.target
    folder = host.path.join(environment.prefix, "conda-meta")
    records = host.list_folder(folder)
    os: OsName = "windows" if recipe.os == "windows" else "linux"
    every = [pin for each in (recipe, *recipes(os)) for pin in each.contents()]
    every += [pin for python in LATER_PYTHONS for pin in later_python(os, python)]
    candidates = [pin for pin in (*every, *TESTED_LIBRARIES) if pin.subdir]
    pins = []
    for record in sorted(name.removesuffix(".json") for name in records if name.endswith(".json")):
        name, version, _build = record.rsplit("-", 2)
        same = [pin for pin in candidates if pin.name == name and parse(pin.version)[:2] == parse(version)[:2]]
        nearest = max(same, key=lambda pin: (pin.file.startswith(f"{record}."), pin.version == version), default=None)
        alike = nearest or next((pin for pin in candidates if pin.name == name), None)
        pins.append(alike or _recorded_pin(host, host.path.join(folder, f"{record}.json")))
    return list(filter(None, pins))


def _recorded_pin(host: Host, path: str) -> Pin | None:
    """Read the pin of a package that came with a project, such as dlib, from conda's own record of it."""
    try:
        record = json.loads(host.read_text(path, _LARGEST_RECORD))
        fields = (record[key] for key in ("name", "version", "fn", "sha256", "size", "subdir"))
        return Pin("python", *fields)
    except (ValueError, KeyError):
        return None
