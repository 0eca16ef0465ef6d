"""python examples/openai_functions.py QUESTION MODEL

Needs the openai extra and OPENAI_API_KEY. For Chat Completions, use `ask_chat` in place of `ask`.
"""

import asyncio
import sys

from openai import AsyncOpenAI

import didread
from didread.integrations.openai import ask


async def main(question, model):
    async with didread.Web() as web:
        run = didread.Run(web, budget=didread.Budget(calls=20))
        print(await ask(run, AsyncOpenAI(), question, model=model))
        print(f"passed: {run.verdict.ok}, calls: {run.spent.calls}")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
