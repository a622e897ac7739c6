"""`alloyflow list`."""

from argparse import ArgumentParser, Namespace

from alloyflow.cli.terminal import show
from alloyflow.config.files import GROUPS, is_built_in, options
from alloyflow.config.reading import describe
from alloyflow.errors import UserError, nearest_choice


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("group", nargs="?", metavar="GROUP", help=", ".join(GROUPS))


def main(args: Namespace) -> None:
    for position, group in enumerate([_group_called(args.group)] if args.group else GROUPS):
        if not args.group:
            show("\n" * bool(position) + group, "bold")
        files = options(group)
        width = max(map(len, files), default=0)
        for name, path in files.items():
            line = f"{name:<{width}}  {describe(path)}{'' if is_built_in(path) else ' (yours)'}"
            show("  " * (not args.group) + line.rstrip())


def _group_called(name: str) -> str:
    for group in GROUPS:
        if name in (group, f"{group}s", f"{group}es"):
            return group
    raise UserError(f"There is no group '{name}'. {nearest_choice(name, GROUPS)}")
