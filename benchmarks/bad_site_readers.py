"""Run as a script, in either environment: one tool reads one URL, as its own manual shows.

Each returns a status and the text. Only the guard against private addresses is switched off.
"""

import asyncio
import json
import sys


def didread():
    from didread import BlockingWeb

    def read(url):
        with BlockingWeb(allow_hosts=["127.0.0.1"], render=False, timeout=6) as web:
            task = web.task()
            result = task.read(url)
            text = result.text
            while result.next_offset and len(text) < 1_000_000:
                result = task.read(url, offset=result.next_offset)
                text += result.text
            return result.status, text

    return read


def trafilatura():
    import trafilatura

    config = trafilatura.settings.use_config()
    config["DEFAULT"]["SSRF_PROTECTION"] = "off"
    return lambda url: _ok_if_text(trafilatura.extract(trafilatura.fetch_url(url, config=config)))


def mcp_server_fetch():
    from mcp_server_fetch import server

    def read(url):
        fetch = server.fetch_url(url, server.DEFAULT_USER_AGENT_AUTONOMOUS, allow_private_ips=True)
        text, _ = asyncio.run(fetch)
        return _ok_if_text("" if text.startswith("<error>") else text)

    return read


def crawl4ai():
    from crawl4ai import AsyncWebCrawler
    from crawl4ai.async_crawler_strategy import AsyncHTTPCrawlerStrategy

    async def read(url):
        async with AsyncWebCrawler(crawler_strategy=AsyncHTTPCrawlerStrategy()) as crawler:
            result = await crawler.arun(url)
            return _ok_if_text(str(result.markdown) if result.success else "")

    return lambda url: asyncio.run(read(url))


def web_base_loader():
    from langchain_community.document_loaders import WebBaseLoader

    return lambda url: _ok_if_text(WebBaseLoader(url).load()[0].page_content)


def _ok_if_text(text):
    return ("ok", text) if text and text.strip() else ("refused", "")


READERS = {
    "didread": didread,
    "crawl4ai-http": crawl4ai,
    "trafilatura": trafilatura,
    "mcp-server-fetch": mcp_server_fetch,
    "langchain-WebBaseLoader": web_base_loader,
}

if __name__ == "__main__":
    name, url, marker = sys.argv[1:]
    read = READERS[name]()
    print("ready", flush=True)
    try:
        status, text = read(url)
    except Exception:
        status, text = "refused", ""
    print(json.dumps({"status": status, "has_marker": marker in text}))
