"""The `alloyflow` command. Each subcommand's module is imported only when it is chosen."""

import argparse
import gc
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from alloyflow.errors import UserError, nearest_choice


class Command(NamedTuple):
    summary: str
    examples: str


COMMANDS = {
    "run": Command(
        "Run a study: validate models, explain them and design alloys. -m sweeps.",
        """\
  alloyflow run                                    the built-in demo
  alloyflow run dataset.path=heats.xlsx "dataset.targets=[YS,UTS]"
  alloyflow run experiment=austenitic_stainless budget=quick
  alloyflow run dataset=tempering "model=[svr,xgboost]" search=genetic
  alloyflow run -m "seed=range(3)" dataset=welds imputer=mean,mice_ridge""",
    ),
    "inspect": Command(
        "Show how a table is read: columns, roles, units, blanks, doubtful cells.",
        "  alloyflow inspect heats.xlsx\n  alloyflow inspect heats.csv --json",
    ),
    "init": Command(
        "Write a commented experiment file for a table.",
        "  alloyflow init heats.xlsx",
    ),
    "predict": Command(
        "Predict new rows, with 90% intervals.",
        "  alloyflow predict latest new_heats.csv --out predicted.csv",
    ),
    "suggest": Command(
        "Pick the next experiments to make.",
        "  alloyflow suggest latest -n 3\n  alloyflow suggest latest --candidates stock.csv --out next.csv",
    ),
    "compare": Command(
        "Rank runs, and show the settings in which they differ.",
        "  alloyflow compare                  every run in this folder\n  alloyflow compare 3f2a latest",
    ),
    "rerun": Command(
        "Repeat a run from its record and say whether the results match.",
        "  alloyflow rerun latest",
    ),
    "ui": Command("Start the MLflow UI on this folder's runs.", "  alloyflow ui --port 5050"),
    "list": Command(
        "List the data sets, models, searches, optimizers and experiments.",
        "  alloyflow list\n  alloyflow list model",
    ),
    "cache": Command(
        "Show or clear this folder's cache of finished fits.",
        "  alloyflow cache\n  alloyflow cache clear",
    ),
}

_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0, 2 for what the user can fix, or what the command itself returns."""
    if arguments is None:
        _tune_process()
    try:
        with warnings.catch_warnings(action="ignore"):  # what matters to the user arrives as a note
            status = _dispatch(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
        return status
    except UserError as error:
        from alloyflow.cli.terminal import show_error

        show_error(str(error))
        return 2
    except KeyboardInterrupt:
        sys.stderr.write(
            "\nStopped. Finished fits stay in the cache, and the same command will reuse them.\n"
        )
        return _INTERRUPTED
    except BrokenPipeError:
        # As after `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    finally:
        if arguments is None:
            gc.freeze()  # spares the exit a last walk through every object


def _dispatch(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("-h", "--help", "help"):
        sys.stdout.write(_overview())
        return 0
    name = arguments[0]
    if name == "--version":
        from importlib.metadata import version

        sys.stdout.write(f"alloyflow {version('alloyflow')}\n")
        return 0
    if name not in COMMANDS:
        hint = f"Did you mean 'alloyflow run {name}'?" if "=" in name else nearest_choice(name, COMMANDS)
        raise UserError(f"There is no command '{name}'. {hint}")
    parser = argparse.ArgumentParser(
        prog=f"alloyflow {name}",
        description=COMMANDS[name].summary,
        epilog=f"examples:\n{COMMANDS[name].examples}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command = import_module(f"alloyflow.cli.commands.{name}")
    command.add_arguments(parser)
    return command.main(parser.parse_intermixed_args(arguments[1:])) or 0


def _overview() -> str:
    commands = "\n".join(f"  {name:<9}{command.summary}" for name, command in COMMANDS.items())
    return f"""\
usage: alloyflow [--help] [--version] COMMAND ...

From a table of alloys to validated models, explanations and the alloys to make next.

commands:
{commands}

examples:
{COMMANDS["run"].examples}

`alloyflow COMMAND --help` says more.
"""


def _tune_process() -> None:
    """Settings for the whole process, which only the command line may make."""
    # The cores are for the workers. Idle BLAS threads in the driver would spin on them.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[name] = "1"
    # Importing the libraries makes a million objects, and the default of 700 has them walked again and again.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
