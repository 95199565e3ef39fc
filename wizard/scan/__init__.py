"""Probes that only read: no admin rights, no network, and no Python or TensorFlow is started."""

from dataclasses import replace

from wizard.errors import InputError
from wizard.host.base import Host
from wizard.host.store_index import stored_downloads
from wizard.i18n import _
from wizard.scan import gpu
from wizard.scan.disk import Disk
from wizard.scan.editors import probe_editors
from wizard.scan.environments import identity, most_likely, prefix_of, read_environment
from wizard.scan.hidden_driver import probe_hidden_driver
from wizard.scan.interpreters import active_prefixes, chosen_interpreter, find_interpreters
from wizard.scan.libraries import probe_libraries
from wizard.scan.library_loads import probe_loads, probe_system_loads
from wizard.scan.linker import probe_linker_cache
from wizard.scan.probes import Probes
from wizard.scan.project_folder import project_folder
from wizard.scan.project_needs import probe_project
from wizard.scan.shadows import probe_shadows
from wizard.scan.system import probe_system
from wizard.scan.wsl import probe_linux_driver, probe_wsl
from wizard.snapshot import IN_CLOUD, TOO_MANY, Environment, ProbeFailure, Snapshot, System

TIME_LIMIT = 15.0


def scan(host: Host, python: str | None = None, time_limit: float = TIME_LIMIT, program: str = "") -> Snapshot:
    """Look at the PC. `python` is the interpreter or environment to select; InputError if it is neither.

    The project is looked for around the file `program`, and without one around the working folder.
    A program with no project around it counts as one by itself.
    Each probe is started at once and gives a function, which is called where its result is first needed.
    """
    disk = Disk(host, spares_cloud=True)
    probes = Probes(time_limit)
    chosen = chosen_interpreter(disk, python) if python is not None else None
    disk.wanted_folders += active_prefixes(disk)
    if chosen:
        disk.wanted_folders.append(prefix_of(disk, chosen))
    child_limit = time_limit * 0.9  # so that a hung child is ended before its probe is given up
    nvml = probes.start(
        "driver", lambda: host.ask_driver("nvml", disk.environ, child_limit), None, "NVML", head_start=0
    )
    cuda = probes.start("driver", lambda: gpu.probe_cuda(disk, child_limit), None, head_start=0)
    installed_driver = probes.start("driver", lambda: gpu.probe_installed_driver(disk), None, "version")
    pci = probes.start("cards", lambda: gpu.probe_pci(host), ())
    system = probes.start("system", lambda: probe_system(disk), System(home=disk.home))
    linker_cache = probes.start("loads", lambda: probe_linker_cache(disk, child_limit), ())
    linux_driver = probes.start("wsl", lambda: probe_linux_driver(disk) if host.os == "wsl" else None, None)
    wsl = probes.start("wsl", lambda: probe_wsl(host) if disk.windows else None, None)

    environments = _environments(disk, probes, chosen)
    selected = next((each for each in environments if each.python == chosen), None) or most_likely(disk, environments)
    program = program and disk.path.normpath(disk.join(host.working_folder(), program))
    here = disk.path.dirname(program) if program else host.working_folder()
    folder = probes.start("project", lambda: project_folder(disk, here), None, here)()
    workplaces = [here, folder or here]
    project = probes.start("project", lambda: probe_project(disk, folder or program or None, selected), None, folder)
    shadows = probes.start("project", lambda: probe_shadows(disk, workplaces), (), here)
    editors = probes.start("project", lambda: probe_editors(disk, selected, workplaces) if selected else (), (), here)
    cache_folders = linker_cache()
    libraries = probes.start("libraries", lambda: probe_libraries(disk, environments, cache_folders), ())
    system_loads = probes.start("loads", lambda: probe_system_loads(disk, cache_folders), ())
    with_loads = probes.each(
        "loads", lambda each: probe_loads(disk, each, cache_folders), environments, name=lambda each: each.python
    )

    nvml_answer = nvml()
    cuda_answer = cuda()
    cards = gpu.merge_cards(pci(), nvml_answer, cuda_answer, disk.windows)
    driver_version = installed_driver()
    driver = gpu.judge_driver(nvml_answer, cuda_answer, driver_version)
    if not disk.windows and driver.state not in ("ok", "unknown"):
        uncovered = probes.start("driver", lambda: probe_hidden_driver(disk, child_limit), None, "libcuda.so.1")()
        if uncovered:
            cards = gpu.merge_cards(pci(), uncovered.nvml, uncovered.cuda, disk.windows)
            driver = uncovered.driver(driver_version)
    if disk.windows and not cards:
        cards = probes.start("cards", lambda: gpu.probe_remembered(host), (), "remembered")()
        driver = gpu.with_no_card(driver, driver_version)
    return Snapshot(
        os=host.os,
        system=system(),
        cards=cards,
        driver=replace(driver, linux_driver=linux_driver()),
        libraries=libraries(),
        environments=tuple(done or plain for done, plain in zip(with_loads, environments, strict=True)),
        selected=chosen or (selected.python if selected else None),
        system_loads=system_loads(),
        wsl=wsl(),
        distribution=host.distribution,
        project=project(),
        shadows=shadows(),
        editor_settings=editors(),
        stored=stored_downloads(host),
        failures=tuple(probes.failures),
    )


def likeliest_environment(disk: Disk) -> Environment | None:
    """The Python that a scan would select, found without the rest of the scan."""
    return most_likely(disk, _environments(disk, Probes(TIME_LIMIT), None))


def _environments(disk: Disk, probes: Probes, chosen: str | None) -> list[Environment]:
    """Every Python that can be found, the chosen one first. The wizard's own counts only if it has TensorFlow."""

    def distinct() -> list[str]:
        by_identity = {identity(disk, chosen): chosen} if chosen else {}
        for python in disk.unique(find_interpreters(disk)):
            by_identity.setdefault(identity(disk, python), python)
        return list(by_identity.values())

    pythons = probes.start("environments", distinct, [chosen] if chosen else [])()
    read = probes.each("environments", lambda python: _read_unless_in_cloud(disk, probes, python), pythons, str)
    probes.failures += (ProbeFailure("environments", TOO_MANY, folder) for folder in disk.crowded_folders)
    if chosen and read[0] is None and not any(failure.subject == chosen for failure in probes.failures):
        message = _("{path} is a script or a damaged file, not a Python interpreter. Choose the environment's folder.")
        raise InputError(message.format(path=chosen))
    own = disk.key(disk.host.own_prefix or "")
    return [
        each for each in read if each and (each.tensorflow or each.python == chosen or disk.key(each.prefix) != own)
    ]


def _read_unless_in_cloud(disk: Disk, probes: Probes, python: str) -> Environment | None:
    """Describe a Python, or record that its files are online only: half read, it would look damaged."""
    prefix = prefix_of(disk, python)
    if not disk.leaves_in_cloud(python):
        environment = read_environment(disk, python)
        if not any(disk.is_inside(path, prefix) for path in disk.left_in_cloud):
            return environment
    probes.failures.append(ProbeFailure("environments", IN_CLOUD, python))
    return None
