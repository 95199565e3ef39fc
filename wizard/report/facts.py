"""What maintainers ask for in every ticket, as names and values."""

from wizard.diagnose.origin import is_in_tf1_mode
from wizard.i18n import N_, _
from wizard.snapshot import Card, Driver, Environment, OsName, Probe, Snapshot, System

_PLATFORMS: dict[OsName, str] = {"windows": N_("native Windows"), "linux": N_("native Linux"), "wsl": N_("WSL")}


def system_line(snapshot: Snapshot) -> str:
    """The operating system in one line."""
    system = snapshot.system
    build = _("build {number}").format(number=system.build) if system.build else ""
    return _listed(system.name, build, _(_PLATFORMS[snapshot.os]), snapshot.distribution, system.machine)


def pc_facts(snapshot: Snapshot) -> list[tuple[str, str]]:
    """The list under "This PC", in the present language."""
    system = snapshot.system
    avx = {True: _("with AVX"), False: _("without AVX"), None: _("AVX not known")}[system.avx]
    facts = [(_("System"), system_line(snapshot)), (_("Processor"), _listed(system.cpu, avx))]
    cards = [_card(card) for card in snapshot.cards] or [_nothing_found(snapshot, "cards")]
    facts += ((_("Card"), card) for card in cards)
    facts.append((_("Driver"), _driver(snapshot.driver)))
    if snapshot.os == "windows":
        facts.append((_("Visual C++ runtime"), _vc_runtime(system)))
        if system.smart_app_control:
            facts.append(("Smart App Control", _("switched on")))
    else:
        facts.append(("glibc", system.glibc or _("not known")))
    environment = snapshot.environment
    absent = _nothing_found(snapshot, "environments")
    facts.append((_("Python"), describe_python(environment) if environment else absent))
    facts.append((_("TensorFlow"), _tensorflow(environment) if environment else absent))
    return facts


def describe_python(environment: Environment) -> str:
    """A Python in one line: its version, bits, kind and path."""
    bits = _("{bits}-bit").format(bits=environment.bits) if environment.bits else ""
    return _listed(environment.version, bits, environment.kind, environment.python)


def package_list(snapshot: Snapshot) -> str:
    """The chosen environment's packages, as pip freeze writes them. conda's records follow as comments."""
    environment = snapshot.environment
    if environment is None:
        return "# " + _("No Python was found") + "\n"
    lines = [f"# {describe_python(environment)}"]
    lines += (f"{name}=={version}" for name, version in (environment.all_packages or environment.packages).items())
    lines += (f"# conda: {name}={version}" for name, version in environment.conda_packages.items())
    return "\n".join(lines) + "\n"


def _nothing_found(snapshot: Snapshot, probe: Probe) -> str:
    return _("not known") if snapshot.failed(probe) else _("none")


def _driver(driver: Driver) -> str:
    newest = _("supports CUDA up to {version}").format(version=driver.newest_cuda) if driver.newest_cuda else ""
    return _listed(driver.version, driver.state, newest, driver.detail)


def _vc_runtime(system: System) -> str:
    missing = ", ".join(system.vc_runtime_missing)
    lacking = _("lacks {files}").format(files=missing) if missing else ""
    return _listed(system.vc_runtime, lacking) or _("not known")


def _card(card: Card) -> str:
    capability = _("compute capability {number}").format(number=card.capability) if card.capability else ""
    total = f"{card.memory_total >> 20} MiB" if card.memory_total else ""
    free = _("{size} MiB free").format(size=card.memory_free >> 20) if card.memory_free is not None else ""
    absent = "" if card.present else _("switched off or removed")
    return _listed(card.name, absent, capability, total, free)


def _tensorflow(environment: Environment) -> str:
    tensorflow = environment.tensorflow
    if tensorflow is None:
        return _("none")
    installer = "conda" if tensorflow.from_conda else tensorflow.installer
    how = _("installed with {tool}").format(tool=installer) if installer else _("installer not recorded")
    build = {True: _("GPU build"), False: _("CPU-only build"), None: ""}[tensorflow.gpu_build]
    cuda = _("built for CUDA {version}").format(version=tensorflow.cuda) if tensorflow.cuda else ""
    cudnn = f"cuDNN {tensorflow.cudnn}" if tensorflow.cudnn else ""
    mode = _("TensorFlow 1 mode") if is_in_tf1_mode(environment) else ""
    return _listed(f"{tensorflow.package} {tensorflow.version}", mode, how, build, cuda, cudnn)


def _listed(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))
