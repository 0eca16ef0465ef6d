import os

import pytest


def need(found, reason):
    """Skip when an outside part is missing, except in CI, which installs them all."""
    if not found:
        (pytest.fail if os.environ.get("DIDREAD_TESTS_MUST_RUN") else pytest.skip)(reason)
    return found
