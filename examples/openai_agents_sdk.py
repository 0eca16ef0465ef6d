"""python examples/openai_agents_sdk.py QUESTION MODEL

Needs the openai-agents extra and OPENAI_API_KEY.
"""

import asyncio
import sys

from agents import Agent

import didread
from didread.integrations.openai_agents import ask, equip


async def main(question, model):
    agent = equip(Agent("Researcher", instructions="Be brief.", model=model))
    async with didread.Web() as web:
        run = didread.Run(web, budget=didread.Budget(calls=20))
        result = await ask(run, agent, question)
        print(result.final_output)
        print(f"passed: {run.verdict.ok}, calls: {run.spent.calls}")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
