"""Reading, through the library, the blocking wrapper and the command line."""

import asyncio
import gc
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import psutil

import didread
from benchmarks import rivals
from benchmarks.speed import contenders
from benchmarks.speed.contenders import LOCAL
from benchmarks.speed.site import PAGES
from benchmarks.speed.timing import DIDREAD, command_seconds, timed


def _race(origin, ours, theirs):
    """The median of three interleaved runs of each."""
    urls = [f"{origin}/{number}" for number in range(PAGES)]
    runs = {(sys.executable, ours): [], (rivals.program("python"), theirs): []}
    for _ in range(3):
        for (python, name), results in runs.items():
            command = [python, "-P", contenders.__file__, name, *urls]
            results.append(json.loads(subprocess.check_output(command)))
    us, them = (sorted(results, key=lambda run: run["seconds"])[1] for results in runs.values())
    said = [
        f"{PAGES / r['seconds']:.0f} pages/s, {r['cpu']:.1f} s CPU, {r['read']} read"
        for r in (us, them)
    ]
    return *said, f"{them['seconds'] / us['seconds']:.1f} times as fast"


def library(origin):
    yield (
        f"{PAGES} pages at once; httpx2 with trafilatura",
        *_race(origin, "library", "usual_script"),
    )


def blocking(origin):
    race = _race(origin, "blocking", "usual_blocking_script")
    yield f"{PAGES} pages in turn, `BlockingWeb`; httpx2 with trafilatura", *race


def command(origin):
    with tempfile.TemporaryDirectory() as folder:
        trafilatura = [rivals.program("trafilatura"), "--markdown"]
        shipped = Path(trafilatura[0]).parents[1].glob("**/trafilatura/settings.cfg")
        config = Path(folder, "loopback.cfg")
        config.write_text(next(shipped).read_text().replace("PROTECTION = on", "PROTECTION = off"))
        for label, paths in (("a page", range(15)), ("a 10 MB page", ["huge"])):
            ours, theirs = [], []
            for url in (f"{origin}/{path}" for path in paths):
                ours.append(
                    command_seconds(
                        [*DIDREAD, "read", url, "--allow-host", "127.0.0.1", "--no-render"]
                    )
                )
                theirs.append(command_seconds([*trafilatura, "--config-file", config, "-u", url]))
            us, them = median(ours), median(theirs)
            work = f"`didread read`, cold, {label}; the trafilatura command"
            yield work, f"{us:.2f} s", f"{them:.2f} s", f"{them / us:.1f} times as fast"


def neighbours(origin):
    async def measure():
        async with didread.Web(**LOCAL) as web:
            task = web.task()

            async def small_reads(label, going_on):
                times = []
                while going_on(len(times)):
                    times.append(await timed(task.read(f"{origin}/0?{label}{len(times)}")))
                    await asyncio.sleep(0.01)
                return times

            alone = await small_reads("alone", lambda done: done < 60)
            heavy = asyncio.gather(task.read(f"{origin}/huge"), task.read(f"{origin}/pdf"))
            beside = await small_reads("beside", lambda _: not heavy.done())
            assert not any(result.is_error for result in heavy.result())
            return median(alone), median(beside), max(beside)

    alone, beside, worst = asyncio.run(measure())
    yield (
        "A small read while a 10 MB page and a 500-page PDF are parsed; alone",
        f"{beside * 1000:.1f} ms (worst {worst * 1000:.0f})",
        f"{alone * 1000:.1f} ms",
        f"{beside / alone:.1f} times as long",
    )


def views(origin):
    kinds = {
        "window": {"offset": 100},
        "`find`": {"find": "more than"},
        "`outline`": {"outline": True},
        "`query`": {"query": "what does it cost"},
    }

    async def measure(name):
        async with didread.Web(**LOCAL) as web:
            task, times = web.task(name), {kind: [] for kind in ("first", *kinds)}
            for url in (f"{origin}/{number}?views" for number in range(PAGES)):
                for kind, arguments in {"first": {}, **kinds}.items():
                    times[kind].append(await timed(task.read(url, **arguments)))
            return {kind: median(seconds) for kind, seconds in times.items()}

    for name, label in ((None, ""), ("views", ", named task")):
        first, *cached = asyncio.run(measure(name)).values()
        for kind, seconds in zip(kinds, cached, strict=True):
            said = [f"{1000 * time:.2f} ms" for time in (seconds, first)]
            yield f"A cached {kind}{label}; the first read", *said, f"{seconds / first:.2f} of it"


def endurance(origin):
    me = psutil.Process()
    others, before = set(me.children()), me.memory_info().rss

    def state():
        gc.collect()
        workers = set(me.children()) - others
        theirs = sum(worker.memory_info().rss for worker in workers)
        return (
            (me.memory_info().rss - before) >> 20,
            len(me.net_connections()),
            len(workers),
            theirs >> 20,
        )

    async def measure():
        states = []
        async with didread.Web(**LOCAL) as web:
            for done in range(0, 10_000, 50):
                task = web.task()
                urls = (f"{origin}/{n % PAGES}?{n}" for n in range(done, done + 50))
                await asyncio.gather(*map(task.read, urls))
                if (done + 50) % 2000 == 0:
                    states.append(state())
        await asyncio.sleep(0.1)
        return states, state()

    states, closed = asyncio.run(measure())
    ours, sockets, workers, theirs = (", ".join(map(str, row)) for row in zip(*states, strict=True))
    yield (
        "After each 2,000 of 10,000 reads; the workers",
        f"{ours} MB added; {sockets} sockets",
        f"{theirs} MB in {workers} workers",
        f"{closed[1]} sockets and {closed[2]} workers once closed",
    )
