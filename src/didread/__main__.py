"""The `didread` command."""


def main() -> None:
    from didread.cli import run

    run()


if __name__ == "__main__":
    main()
