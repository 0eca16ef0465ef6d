from tests.stores import either_store, postgres, postgres_server  # noqa: F401
