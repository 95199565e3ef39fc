"""`download`: fill a folder from which Windows PCs can be set up with no network."""

import contextlib
from argparse import Namespace

from wizard.catalog.downloads import NVIDIA_LICENCES
from wizard.commands import download_project
from wizard.commands.output import print_lines
from wizard.commands.progress_printer import ProgressPrinter
from wizard.commands.tf1_mode import refuse_misplaced_tf1_mode
from wizard.errors import InputError
from wizard.host.base import Host
from wizard.i18n import _
from wizard.plan.cautions import proof_cautions
from wizard.plan.classroom import classroom_recipes
from wizard.plan.sizes import size_of_pins, size_text
from wizard.plan.version_advice import other_patch
from wizard.setup.context import Options, SetupContext
from wizard.setup.offline import download_all
from wizard.setup.preflight import absolute_folder
from wizard.versions import show


def run(options: Namespace, host: Host) -> int:
    refuse_misplaced_tf1_mode(options)
    if vars(options).get("project") is not None:
        return download_project.run(options, host)
    if vars(options).get("cpu"):
        raise InputError(_("--cpu goes with --project. Without it, the folder serves the processor too."))
    folder = absolute_folder(host, options.dir)
    version = vars(options).get("tensorflow")  # absent where another program has made the options
    wanted = classroom_recipes(version)
    if version:
        print_lines(map(str, other_patch(version, wanted[0])))
    print_lines(map(str, proof_cautions(wanted[0])))
    pins = {pin for recipe in wanted for pin in recipe.contents(options.tested_libraries)}
    size = size_text(size_of_pins(pins).download)
    print_lines([_("Fetching {size} for Windows PCs into {path}").format(size=size, path=folder)])
    if wanted[0].cuda:
        words = _("{name} comes under NVIDIA's licence: {address}")
        print_lines(words.format(name=name, address=address) for name, address in NVIDIA_LICENCES.items())
    with contextlib.closing(ProgressPrinter()) as printer:
        shop = SetupContext(host, host, Options(index=options.index_url, channel=options.channel), on_progress=printer)
        for recipe in wanted:
            download_all(shop, folder, recipe, options.tested_libraries)
    print_lines([_("The folder is complete. On each PC, install the NVIDIA driver and run:")])
    option = f" --tensorflow {show(wanted[0].release)}" if version else ""
    print_lines([f"    tf-gpu-wizard.exe setup --offline DIR{option} --yes"])
    return 0
