"""`alloyflow run`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from alloyflow.cli.terminal import say, show, show_notes
from alloyflow.wording import count

if TYPE_CHECKING:
    from alloyflow.config.compose import Job
    from alloyflow.schema import Note
    from alloyflow.settings import StudySpec
    from alloyflow.sweep import JobOutcome

_RUNS_ON_LEADERBOARD = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "overrides", nargs="*", metavar="KEY=VALUE", help="a setting, or an option from `alloyflow list`"
    )
    parser.add_argument(
        "-m", "--multirun", action="store_true", help="sweep: run each combination of a,b,c and range(n)"
    )
    parser.add_argument("--cfg", action="store_true", help="print the composed config and run nothing")


def main(args: Namespace) -> int:
    from alloyflow.config.compose import as_yaml, compose_sweep, job_label
    from alloyflow.config.overrides import expand_sweep, parse_override

    overrides = expand_sweep(args.overrides) if args.multirun else [list(map(parse_override, args.overrides))]
    jobs = compose_sweep(overrides)
    if args.cfg:
        for job in jobs:
            show(f"--- # {job_label(job.swept)}\n" * args.multirun + as_yaml(job.spec).rstrip())
        return 0
    return _sweep(jobs) if args.multirun else _one_study(jobs[0].spec)


def _one_study(spec: "StudySpec") -> int:
    from alloyflow.cli.progress import TerminalProgress
    from alloyflow.cli.summary import show_result
    from alloyflow.running import raise_if_no_design, run_alone

    result = run_alone(spec, progress=TerminalProgress(), tell=show_notes)
    show_result(result)
    raise_if_no_design(result)
    return 0


def _sweep(jobs: Sequence["Job"]) -> int:
    from alloyflow.cli.progress import TerminalProgress
    from alloyflow.cli.summary import show_comparison, shown_path
    from alloyflow.config.compose import job_label
    from alloyflow.record.secrets import without_secrets
    from alloyflow.sweep import run_sweep

    told: set[Note] = set()
    ended: list[JobOutcome] = []

    def tell(notes: Sequence["Note"]) -> None:
        show_notes([note for note in notes if note not in told])
        told.update(notes)

    def done(job: "JobOutcome") -> None:
        ended.append(job)
        advance(1)
        line = f"[{len(ended)}/{len(jobs)}] {job_label(job.swept)}"
        say(
            f"{line} failed: {without_secrets(job.failure)}" if job.failure else line,
            "red" if job.failure else None,
        )

    with TerminalProgress().stage(f"Sweep of {count(len(jobs), 'job')}", len(jobs)) as advance:
        sweep = run_sweep(jobs, done=done, tell=tell)
    if folders := [job.folder for job in sweep.jobs if job.folder]:
        show_comparison(folders, _RUNS_ON_LEADERBOARD)
    show(f"\nResults: {shown_path(sweep.folder)}")
    failed = [job for job in sweep.jobs if job.failure]
    if not failed:
        return 0
    say(f"{len(failed)} of {len(jobs)} jobs failed:", "red")
    for job in failed:
        lines = without_secrets(job.failure or "").strip().splitlines()
        say(f"  {job_label(job.swept)}: {lines[-1] if job.is_bug else lines[0]}")
    return 1 if any(job.is_bug for job in failed) else 2
