import pytest

from didread.net.proxies import Proxies
from didread.testing import Server, fixed, redirect
from didread.testing.pages import FACT, SHORT

VARIABLES = ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"]


async def loopback(_):
    return ["127.0.0.1"]


@pytest.fixture
def open_wiki(open_web):
    hosts = ["wiki.test", "127.0.0.1"]
    return lambda **more: open_web(allow_hosts=hosts, resolver=loopback, robots=False, **more)


@pytest.mark.parametrize("variable", VARIABLES)
async def test_a_bundle_is_trusted(variable, certificate, tls, open_wiki, monkeypatch):
    monkeypatch.setenv(variable, str(certificate))
    async with Server(fixed(SHORT), tls=tls) as site:
        assert FACT in (await open_wiki().task().read(f"https://wiki.test:{site.port}/")).text


@pytest.mark.parametrize("variable", VARIABLES)
@pytest.mark.parametrize("content", [None, "not a certificate"])
async def test_a_lost_bundle_is_not_the_sites_fault(
    variable, content, tls, open_wiki, monkeypatch, tmp_path, caplog
):
    monkeypatch.setenv(variable, str(bundle := tmp_path / "company.pem"))
    if content:
        bundle.write_text(content)
    async with Server(fixed(SHORT), tls=tls) as site:
        result = await open_wiki().task().read(f"https://wiki.test:{site.port}/")
    assert result.code == "INTERNAL_ERROR" and variable in result.note
    assert str(bundle) in caplog.text and str(bundle) not in result.for_model()


def test_doctor_shows_what_is_trusted(cli, certificate, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    monkeypatch.setenv("CURL_CA_BUNDLE", "gone.pem")
    monkeypatch.setenv("https_proxy", "me:hunter2@127.0.0.1:9")
    done = cli("doctor")
    assert str(certificate) in done.stdout and "CURL_CA_BUNDLE names gone.pem" in done.stdout
    assert "http://127.0.0.1:9" in done.stdout and done.returncode == 1


async def test_headers_stay_off_plain_http_once_any_hop_was_secure(
    certificate, tls, open_wiki, serve, monkeypatch
):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    plain = await serve({"/notes": fixed(SHORT)})
    async with Server(redirect(f"http://wiki.test:{plain.port}/notes"), tls=tls) as secure:
        plain.routes["/short"] = redirect(f"https://wiki.test:{secure.port}/")
        task = open_wiki(headers={"wiki.test": {"Authorization": "secret"}}).task()
        assert FACT in (await task.read(f"{plain.origin}/short")).text
    assert secure.requests[0].headers["authorization"] == "secret"
    assert not any("authorization" in x.headers for x in plain.requests)


@pytest.mark.parametrize(
    ("host", "direct"),
    [
        *((host, True) for host in ("10.2.3.4", "[fd00::5]:81", "192.168.1.9:8080", "corp.test")),
        *((host, True) for host in ("a.corp.test", "a.lab.test", "git.test:8443", "[2001:db8::1]")),
        *((host, False) for host in ("11.2.3.4", "192.168.1.9", "notcorp.test", "git.test")),
    ],
)
def test_no_proxy_takes_names_ports_and_ranges(host, direct, monkeypatch):
    monkeypatch.setenv("https_proxy", "http://proxy.test:3128")
    exempt = "10.0.0.0/8, fd00::/8,192.168.1.9:8080,.Corp.test,*.lab.test git.test:8443,2001:db8::1"
    monkeypatch.setenv("NO_PROXY", exempt)
    assert (Proxies().for_url(f"https://{host}/") is None) is direct
