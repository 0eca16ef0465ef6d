"""The `didread` command."""

import gc
import sys


def main() -> None:
    arguments = sys.argv[1:]
    # A host runs its hook on every event, and takes the status of bad usage as an order to block.
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from didread.hosts import hook

        raise SystemExit(hook.main(arguments[1:]))

    if arguments[:1] == ["read"]:
        from didread.workers import processes

        processes.start_early()
        gc.set_threshold(200_000)  # a short run, most of which is loading and makes no garbage

    from didread.cli import run

    try:
        run()
    finally:
        gc.freeze()  # spares the exit a last collection of all that was loaded


if __name__ == "__main__":
    main()
