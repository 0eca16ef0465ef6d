"""The `didread` command."""

import gc
import os
import sys


def main() -> None:
    arguments = sys.argv[1:]
    # numpy would start a thread for each core, for linear algebra that didread never does.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if arguments[:1] in (["hook"], ["read"]):
        gc.set_threshold(200_000)  # a short run, most of which is loading and makes no garbage
    try:
        _run(arguments)
    finally:
        gc.freeze()  # spares the exit a last collection of all that was loaded


def _run(arguments: list[str]) -> None:
    # A host runs its hook on every event, and takes the status of bad usage as an order to block.
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from didread.hosts import hook

        raise SystemExit(hook.main(arguments[1:]))

    if arguments[:1] == ["read"]:
        from didread.workers import processes

        processes.start_early()

    from didread.cli import run

    run()


if __name__ == "__main__":
    main()
