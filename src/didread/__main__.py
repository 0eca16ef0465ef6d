"""The `didread` command."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    # A host runs its hook on every event, and takes the status of bad usage as an order to block.
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from didread.integrations import hooks

        raise SystemExit(hooks.main(arguments[1:]))

    from didread.cli import run

    run()


if __name__ == "__main__":
    main()
