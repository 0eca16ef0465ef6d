"""python examples/langchain_agent.py QUESTION PROVIDER:MODEL

Needs the langchain extra, and the provider's package and key. With `ainvoke`, use `didread.Web`.
"""

import sys

from langchain.agents import create_agent

import didread
from didread.integrations.langchain import Didread, config


def main(question, model):
    agent = create_agent(model, system_prompt="Be brief.", middleware=[Didread()])
    with didread.BlockingWeb() as web:
        run = didread.Run(web, budget=didread.Budget(calls=20))
        state = agent.invoke({"messages": question}, config(run))
        print(state["messages"][-1].text)
        print(f"passed: {run.verdict.ok}, calls: {run.spent.calls}")


if __name__ == "__main__":
    main(*sys.argv[1:])
