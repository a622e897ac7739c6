"""`alloyflow predict`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from alloyflow.cli.arguments import RUN_HELP, add_out_argument, check_out, write_out
from alloyflow.cli.terminal import show_notes


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help=RUN_HELP)
    parser.add_argument("table", metavar="TABLE", type=Path, help="the new rows, as CSV or a workbook")
    parser.add_argument(
        "keys", nargs="*", default=[], metavar="KEY=VALUE", help="for this file, such as dataset.sheet=2"
    )
    add_out_argument(parser)


def main(args: Namespace) -> None:
    from alloyflow.api import load
    from alloyflow.config.overrides import parse_override

    stored = load(args.run)
    learned_from = (*stored.spec.dataset.path, *stored.spec.dataset.test)
    check_out(args.out, [args.table, *(Path(path).expanduser() for path in learned_from)])
    file_keys = {given.key[-1]: given.value for given in map(parse_override, args.keys)}
    predictions, notes = stored.predict_with_notes(args.table, **file_keys)
    show_notes(notes)
    write_out(predictions, args.out)
