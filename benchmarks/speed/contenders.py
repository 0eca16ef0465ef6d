"""Run as a script, in either environment: one contender reads the URLs, and says what it took.

Imports are outside the clock. Starting workers and loading models are inside it.
"""

import asyncio
import json
import os
import sys
import time

LOCAL = {"allow_hosts": ["127.0.0.1"], "render": False, "timeout": 120}


def library():
    from didread import Web

    async def read(urls):
        async with Web(**LOCAL) as web:
            task = web.task()
            return [page.text for page in await asyncio.gather(*map(task.read, urls))]

    return lambda urls: asyncio.run(read(urls))


def blocking():
    from didread import BlockingWeb

    def read(urls):
        with BlockingWeb(**LOCAL) as web:
            task = web.task()
            return [task.read(url).text for url in urls]

    return read


def usual_script():
    import httpx2
    import trafilatura

    async def read(urls):
        async with httpx2.AsyncClient(timeout=120) as client:

            async def one(url):
                body = (await client.get(url)).content
                return trafilatura.extract(body, url=url, output_format="markdown")

            return await asyncio.gather(*map(one, urls))

    return lambda urls: asyncio.run(read(urls))


def usual_blocking_script():
    import httpx2
    import trafilatura

    def read(urls):
        with httpx2.Client() as client:
            bodies = ((url, client.get(url).content) for url in urls)
            return [trafilatura.extract(b, url=url, output_format="markdown") for url, b in bodies]

    return read


if __name__ == "__main__":
    contender = globals()[sys.argv[1]]()
    started, cpu = time.perf_counter(), sum(os.times()[:4])
    texts = contender(sys.argv[2:])
    seconds, cpu = time.perf_counter() - started, sum(os.times()[:4]) - cpu
    print(json.dumps({"seconds": seconds, "cpu": cpu, "read": sum(map(bool, texts))}))
