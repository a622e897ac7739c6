"""`alloyflow suggest`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from alloyflow.cli.arguments import RUN_HELP, add_out_argument, check_out, write_out
from alloyflow.cli.terminal import show_notes
from alloyflow.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help=RUN_HELP)
    parser.add_argument("-n", type=int, default=5, help="how many experiments (default: 5)")
    parser.add_argument("--candidates", type=Path, metavar="TABLE", help="choose among this table's rows")
    add_out_argument(parser)


def main(args: Namespace) -> None:
    from alloyflow.api import load
    from alloyflow.design.suggest import suggest
    from alloyflow.record.model import labelled

    check_out(args.out)
    if args.out and args.out.is_file():
        raise UserError(
            f"--out {args.out} exists, and may hold results. Name another file, or delete that one."
        )
    run = load(args.run)
    spec = run.spec
    table, notes = suggest(
        spec.design, spec.optimizer, run.dataset, run.predictors, args.n, spec.seed, args.candidates
    )
    show_notes([*run.notes, *notes])
    write_out(labelled(table, run.dataset.label), args.out)
