"""Starting and ending Chromium.

It cannot outlive us: Playwright's driver ends when our pipe to it closes, and Chromium when
the driver's does.
"""

from __future__ import annotations

import asyncio
import contextlib
import os
import signal
from pathlib import Path

from playwright.async_api import Browser, ProxySettings, async_playwright

from didread.net.browser.errors import BrowserDown, translated
from didread.net.browser.proxy import Proxy

_SECONDS_TO_START = 60
_SECONDS_TO_OBEY = 5
# Chromium heeds only the last such list, so this one repeats what Playwright relies on.
_FEATURES_OFF = (
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "AvoidCorsURLLoaderRestartOnRedirect"),
    *("DestroyProfileOnBrowserClose", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable"),
    *("PaintHolding", "TcpPortRandomizationWin", "ThirdPartyStoragePartitioning"),
    *("msForceBrowserSignIn", "msEdgeUpdateLaunchServicesPreferredVersion"),
    # Calls home.
    *("AimEnabled", "AutofillServerCommunication", "LensOverlay", "MediaRouter", "Translate"),
    *("NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"),
    # A toolbar that nobody sees, drawn by a process of its own: a third of a render's work.
    *("InitialWebUI", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIReloadButton"),
    *("PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"),
)
_SWITCHES = [
    f"--disable-features={','.join(_FEATURES_OFF)}",
    # Nothing may go around the proxy: no lookups, and no UDP.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    # Only text is wanted.
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--disable-gpu",
    "--block-new-web-contents",
    "--js-flags=--max-old-space-size=1024",
]


def through(proxy_url: str) -> ProxySettings:
    """Left to itself, Chromium goes straight to loopback addresses."""
    return {"server": proxy_url, "bypass": "<-loopback>"}


class Process:
    browser: Browser

    def __init__(self) -> None:
        self._closing = contextlib.AsyncExitStack()

    async def start(self, program: Path, dead_end: Proxy) -> None:
        """The browser's own traffic goes to `dead_end`, a proxy that is never opened."""
        proxy_url = await dead_end.listen()
        self._closing.push_async_callback(dead_end.aclose)
        playwright = await async_playwright().start()
        self._closing.push_async_callback(playwright.stop)
        self.browser = await playwright.chromium.launch(
            executable_path=program,
            args=_SWITCHES,
            ignore_default_args=["--disable-popup-blocking"],
            proxy=through(proxy_url),
            chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
            handle_sigint=False,  # the owner decides what Ctrl-C means
            timeout=_SECONDS_TO_START * 1000,
        )
        self._devtools = await self.browser.new_browser_cdp_session()
        found = (await self._devtools.send("SystemInfo.getProcessInfo"))["processInfo"]
        pid = next(process["id"] for process in found if process["type"] == "browser")
        self._closing.push_async_callback(self._end, pid)

    async def answers(self) -> bool:
        with contextlib.suppress(BrowserDown), translated():
            await asyncio.wait_for(self._devtools.send("Browser.getVersion"), _SECONDS_TO_OBEY)
            return True
        return False

    async def aclose(self) -> None:
        with contextlib.suppress(BrowserDown), translated():
            await self._closing.aclose()

    async def _end(self, pid: int) -> None:
        try:
            await asyncio.wait_for(self.browser.close(), _SECONDS_TO_OBEY)
        except TimeoutError:
            os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))
