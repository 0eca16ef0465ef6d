from decimal import Decimal

import pytest

from didread import Budget, DidreadError
from didread.server.options import ServerOptions
from didread.server.tenants import USUAL_RATE, Tenant, Tenants

OLD, NEW, OTHER = (f"{name}-secret-0123456789" for name in ("old", "new", "other"))


@pytest.fixture
def load(tmp_path):
    def load_(text, encoding="utf-8"):
        (tmp_path / "tenants.toml").write_bytes(text.encode(encoding))
        return Tenants.load(str(tmp_path / "tenants.toml"), Decimal(10))

    return load_


def test_the_file_and_the_environment_add_up(load, monkeypatch):
    monkeypatch.setenv("DIDREAD_TOKENS", f"a:{NEW}, b:{OTHER}\n")
    text = f'[a]\r\ntoken = "{OLD}"\r\nmax_usd_per_day = 0.10\r\nrequests_per_minute = "5"\r\n'
    tenants = load(text, "utf-8-sig")
    a = Tenant("a", Budget(usd="0.10"), 5)
    assert [tenants.bearing(f"Bearer {token}") for token in (OLD, NEW)] == [a, a]
    assert tenants.bearing(f"Bearer {OTHER}") == Tenant("b", Budget(usd=5), USUAL_RATE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "names no tenant"),
        (f"[a]\ntoken = {OLD}", "not valid TOML"),
        (f'a = "{OLD}"', "must be a table"),
        ('[a]\ntoken = "a-secret"', "16 or more"),
        ("[a]\nrequests_per_minute = 5", "needs a token"),
        (f'[a]\ntoken = "{OLD}"\nmax_usd = 1', "max_usd_per_day"),
        (f'[a]\ntoken = "{OLD}"\nmax_calls_per_day = -1', "max_calls_per_day"),
        (f'[a]\ntoken = "{OLD}"\nrequests_per_minute = 0', "requests_per_minute"),
        (f'[a]\ntoken = "{OLD}"\n[b]\ntoken = ["{NEW}", "{OLD}"]', "share a token"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_no_token(load, text, cause):
    with pytest.raises(DidreadError, match=cause) as caught:
        load(text)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("value", [OLD, f"{OLD}:a", "a:"])
def test_bad_tokens_in_the_environment_are_refused_and_not_shown(value, monkeypatch):
    monkeypatch.setenv("DIDREAD_TOKENS", value)
    with pytest.raises(DidreadError, match="NAME:TOKEN") as caught:
        Tenants.load(None, Decimal(10))
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    "reach", [{"host": "0.0.0.0"}, {"host": "::"}, {"host": ""}, {"public_hosts": ("a.test",)}]
)
def test_any_address_but_loopback_needs_tokens(reach):
    with pytest.raises(DidreadError, match="bearer tokens"):
        ServerOptions(**reach)
