"""`download --project`: fill a folder from which Windows PCs get a project's environment with no network."""

import contextlib
from argparse import Namespace

from wizard.catalog.downloads import NVIDIA_LICENCES
from wizard.commands.output import print_lines
from wizard.commands.progress_printer import ProgressPrinter
from wizard.host.base import Host
from wizard.i18n import _
from wizard.installed_files import EnvironmentSpec
from wizard.setup.context import Options, SetupContext
from wizard.setup.preflight import absolute_folder
from wizard.setup.project_download import download_project
from wizard.setup.wishes import read_lock_file


def run(options: Namespace, host: Host) -> int:
    folder = absolute_folder(host, options.dir)
    project = absolute_folder(host, options.project)
    spec = EnvironmentSpec(
        tested_libraries=options.tested_libraries,
        tensorflow=options.tensorflow,
        gpu=not options.cpu,
        project=project,
        tf1_mode=bool(vars(options).get("tf1_mode")),
    )
    print_lines([_("Fetching what {project} needs on Windows PCs into {path}").format(project=project, path=folder)])
    with contextlib.closing(ProgressPrinter()) as printer:
        sources = Options(index=options.index_url, channel=options.channel)
        lock, cautions = download_project(SetupContext(host, host, sources, on_progress=printer), folder, spec)
    print_lines(f"  ! {caution}" for caution in cautions)
    if read_lock_file(lock).gpu:
        words = _("{name} comes under NVIDIA's licence: {address}")
        print_lines(words.format(name=name, address=address) for name, address in NVIDIA_LICENCES.items())
    print_lines([_("The folder is complete. On each PC, install the NVIDIA driver and run:")])
    print_lines([f"    tf-gpu-wizard.exe setup --offline DIR --lock DIR\\{host.path.basename(lock)} --yes"])
    return 0
