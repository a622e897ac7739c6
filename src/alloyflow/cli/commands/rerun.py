"""`alloyflow rerun`."""

from argparse import ArgumentParser, Namespace

from alloyflow.cli.arguments import RUN_HELP
from alloyflow.cli.progress import TerminalProgress
from alloyflow.cli.summary import show_result
from alloyflow.cli.terminal import show, show_notes


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help=RUN_HELP)


def main(args: Namespace) -> int:
    """The exit status is 1 where the results differ."""
    from alloyflow.api import load
    from alloyflow.record.rerun import changed_libraries, differences, rerun_spec
    from alloyflow.running import run_alone

    old = load(args.run)
    result = run_alone(rerun_spec(old), dataset=old.dataset, progress=TerminalProgress(), tell=show_notes)
    show_result(result)
    assert result.folder
    found = differences(old, load(result.folder))
    show(f"\nThe results {'differ from' if found else 'match'} those of run {old.run_id}.", "bold")
    for line in (*found, *changed_libraries(old)):
        show(f"  {line}")
    return 1 if found else 0
