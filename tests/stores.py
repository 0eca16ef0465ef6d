"""Fixtures that put the store in PostgreSQL, for this process and those that it starts."""

import importlib.util

import pytest

from tests.needs import need
from tests.postgres import Postgres, programs


@pytest.fixture(scope="session")
def postgres_server():
    need(programs() and importlib.util.find_spec("psycopg"), "PostgreSQL or psycopg is missing")
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres(postgres_server, isolated, monkeypatch):
    postgres_server.sql("DROP SCHEMA IF EXISTS didread CASCADE")
    monkeypatch.setenv("DIDREAD_STORE", postgres_server.url)
    return postgres_server


@pytest.fixture(params=["sqlite", "postgres"])
def either_store(request):
    """Runs a test once on each database. It must come before any fixture that opens a `Web`."""
    if request.param == "postgres":
        request.getfixturevalue("postgres")
    return request.param
