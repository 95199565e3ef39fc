"""`export`: write a private environment to a lock file."""

from argparse import Namespace

from wizard.commands.output import print_lines
from wizard.commands.target import target_of
from wizard.host.base import Host
from wizard.i18n import _
from wizard.quoting import command_line
from wizard.scan import scan
from wizard.setup.context import Options, SetupContext
from wizard.setup.export import export_environment
from wizard.setup.preflight import absolute_folder


def run(options: Namespace, host: Host) -> int:
    path = absolute_folder(host, options.file)
    with target_of(options, host) as target:
        snapshot = scan(target, options.python)
        left_out = export_environment(SetupContext(host, target, Options(index=options.index_url)), snapshot, path)
    assert snapshot.environment
    print_lines(f"  ! {each}" for each in left_out)
    words = _("{folder} is written to {path}. On the other PC, run:")
    print_lines([words.format(folder=snapshot.environment.prefix, path=path)])
    in_wsl = ["--wsl"] if snapshot.distribution else []
    print_lines(["    " + command_line(host.os, "tf-gpu-wizard", "setup", "--lock", host.path.basename(path), *in_wsl)])
    return 0
