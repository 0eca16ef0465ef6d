import shutil
import ssl
import subprocess

import pytest

from tests.needs import need


@pytest.fixture
def certificate(tmp_path):
    need(shutil.which("openssl"), "openssl is not installed")
    path = tmp_path / "localhost.pem"
    options = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
        ",DNS:wiki.test,DNS:raw.githubusercontent.com"
    )
    subprocess.run(
        ["openssl", *options.split(), "-keyout", path, "-out", path],
        check=True,
        capture_output=True,
    )
    return path


@pytest.fixture
def tls(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context


@pytest.fixture(autouse=True)
def no_bundles(monkeypatch):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
