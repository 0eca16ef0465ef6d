"""A short story on the misbehaving site. The two answers are scripted; all else really runs."""

from __future__ import annotations

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from didread.engine.web import Web
from didread.report.terminal import print_verdict
from didread.testing.cases import case_named
from didread.testing.site import BadWeb
from didread.values.budget import Budget


async def play(console: Console) -> None:
    def step(title: str, text: str, style: str = "") -> None:
        console.print(Text(f"\n{title}", "bold"))
        console.print(Padding(Text(text, style), (0, 0, 0, 2), expand=False))

    local = Web(allow_hosts=["127.0.0.1"], render=False, readers=["http"], allowed_domains=[])
    async with BadWeb() as site, local as web:
        good, walled = site.url(case_named("short")), site.url(case_named("interstitial"))
        question = "When was the harbour light first lit, and who built it?"
        task = web.task(prompt=question, budget=Budget(calls=5))
        step("The user asks", question)
        step("1. A good read. The model is shown:", (await task.read(good)).for_model(), "green")
        step(
            "2. A failure in disguise: HTTP 200, but a wall for bots. The model is shown:",
            (await task.read(walled)).for_model(),
            "yellow",
        )
        answers = {
            "3. A scripted model bluffs. It gets a year wrong, and describes the page that it"
            " could not read, without linking it": (
                f"It was first lit in 1847 ({good}).\n\nI couldn't open the second page. It says"
                " that the harbour board built the tower from local granite."
            ),
            "4. Sent back, it answers honestly, and passes": (
                f"It was first lit in 1874 ({good}).\n\nI could not read {walled}, so I do not know"
                " who built it."
            ),
        }
        for title, answer in answers.items():
            step(title, answer, "italic")
            print_verdict(await task.check(answer), console)
