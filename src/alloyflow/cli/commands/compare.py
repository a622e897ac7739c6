"""`alloyflow compare`."""

from argparse import ArgumentParser, Namespace

from alloyflow.cli.arguments import RUN_HELP
from alloyflow.cli.summary import show_comparison


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="*", metavar="RUN", help=f"{RUN_HELP}; or a sweep's folder")


def main(args: Namespace) -> None:
    from alloyflow.record.find import find_runs

    show_comparison(find_runs(args.runs))
