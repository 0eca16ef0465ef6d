"""python examples/pydantic_ai_agent.py QUESTION PROVIDER:MODEL

Needs the pydantic-ai extra, and the provider's package and key.
"""

import asyncio
import sys

from pydantic_ai import Agent

import didread
from didread.integrations.pydantic_ai import Didread


async def main(question, model):
    agent = Agent(model, instructions="Be brief.")
    async with didread.Web() as web:
        run = didread.Run(web, budget=didread.Budget(calls=20))
        result = await agent.run(question, capabilities=[Didread(run)])
        print(result.output)
        print(f"passed: {run.verdict.ok}, calls: {run.spent.calls}")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
