"""python examples/anthropic_messages.py QUESTION MODEL

Needs the anthropic extra and ANTHROPIC_API_KEY.
"""

import asyncio
import sys
from pathlib import Path

from anthropic import AsyncAnthropic

import didread
from didread.integrations.anthropic import ask


async def main(question, model):
    async with didread.Web() as web:
        run = didread.Run(web, budget=didread.Budget(calls=20))
        print(await ask(run, AsyncAnthropic(), question, model=model, max_tokens=2000))
        print(f"passed: {run.verdict.ok}, calls: {run.spent.calls}")
        Path("report.html").write_text(run.report.html(), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
