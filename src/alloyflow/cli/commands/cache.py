"""`alloyflow cache`."""

from argparse import ArgumentParser, Namespace

from alloyflow.cli.terminal import show


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["clear"], help="delete the cached fits; runs are kept")


def main(args: Namespace) -> None:
    from alloyflow.compute.cache import CACHE_FOLDER, cache_size, clear_cache

    megabytes = cache_size(CACHE_FOLDER) / 1e6
    if args.action == "clear":
        clear_cache(CACHE_FOLDER)
        show(f"Deleted {megabytes:,.1f} MB from {CACHE_FOLDER}")
    else:
        show(f"{CACHE_FOLDER} holds {megabytes:,.1f} MB")
