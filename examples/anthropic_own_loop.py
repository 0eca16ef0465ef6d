"""python examples/anthropic_own_loop.py QUESTION MODEL

A loop of your own, which has room for your own tools, streaming or anything else.
Needs the anthropic extra and ANTHROPIC_API_KEY.
"""

import asyncio
import sys

from anthropic import AsyncAnthropic

import didread
from didread.integrations.anthropic import TOOLS, tool_result


async def main(question, model):
    client = AsyncAnthropic()
    request = {"model": model, "max_tokens": 2000, "system": didread.INSTRUCTIONS, "tools": TOOLS}
    messages = [{"role": "user", "content": question}]
    async with didread.Web() as web:
        run = didread.Run(web, budget=didread.Budget(calls=20))
        await run.begin(question)
        for _ in range(30):
            message = await client.messages.create(messages=messages, **request)
            if calls := [block for block in message.content if block.type == "tool_use"]:
                reply = [await tool_result(run, call) for call in calls]
            else:
                answer = "".join(block.text for block in message.content if block.type == "text")
                review = await run.review(answer)
                if not review.send_back:
                    break
                reply = review.message
            messages += [message.to_param(), {"role": "user", "content": reply}]
        print(run.text)
        print(f"passed: {run.verdict.ok}, calls: {run.spent.calls}")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
