from tests.integrations.conftest import site  # noqa: F401
