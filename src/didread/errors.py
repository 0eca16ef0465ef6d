"""The errors that reach a programmer or an operator. What a site or a model does is a result."""


class DidreadError(Exception):
    """Its message is one sentence that names the cause, fit to print as it is."""


class UsageError(DidreadError, ValueError):
    """A setting, an argument or a file that the user gave cannot be used."""


class StoreError(DidreadError):
    """The store cannot be opened, read or written."""


class MissingExtra(DidreadError, ImportError):
    """A feature needs packages that are not installed."""

    def __init__(self, extra: str) -> None:
        super().__init__(
            f'This needs the {extra} extra: run pip install ".[{extra}]" in a clone of didread.'
        )
