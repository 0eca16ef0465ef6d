"""python examples/claude_agent.py QUESTION MODEL

Needs the claude-agent-sdk extra and ANTHROPIC_API_KEY.
"""

import asyncio
import sys

from claude_agent_sdk import ClaudeAgentOptions, query

import didread
from didread.integrations.claude_agent_sdk import equip


async def main(question, model):
    async with didread.Web() as web:
        run = didread.Run(web, budget=didread.Budget(calls=20))
        async for _ in query(prompt=question, options=equip(run, ClaudeAgentOptions(model=model))):
            pass
        print(run.text)
        print(f"passed: {run.verdict.ok}, calls: {run.spent.calls}")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
