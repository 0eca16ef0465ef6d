from didread.testing import Server, fixed
from didread.testing.pages import FACT, LAST
from tests.net.browser.pages import shell


async def test_the_browser_trusts_a_bundle_and_still_verifies_names(
    own_lab, certificate, tls, monkeypatch
):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    app = shell(
        """show(story);
        fetch(`https://other.test:${location.port}/secret`, {mode: "no-cors"})
            .catch(() => fetch("/large")).then((r) => r.text())
            .then((text) => text.length == 900000 && show(ending));"""
    )
    large = fixed(b"x" * 900_000)
    async with Server(lambda x: (large if x.path == "/large" else app)(x), tls=tls) as site:
        own_lab.ports.add(site.port)
        task = own_lab.open_web(allow_hosts=["wiki.test", "other.test"], robots=False).task()
        page = await task.read(f"https://wiki.test:{site.port}/", render=True)
        misnamed = await task.read(f"https://other.test:{site.port}/", render=True)
    assert FACT in page.text and LAST in page.text
    assert misnamed.code == "TLS_ERROR"
    assert not any(x.headers["host"].startswith("other") for x in site.requests)
