"""`alloyflow ui`."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from alloyflow.cli.terminal import say, show


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, help="the port on 127.0.0.1; by default 5000 or the next free one"
    )


def main(args: Namespace) -> None:
    from alloyflow.record.ui import launch_ui

    say("Starting the MLflow UI. Ctrl-C stops it.")
    with suppress(KeyboardInterrupt):
        launch_ui(port=args.port, on_ready=show)
