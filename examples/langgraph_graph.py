"""python examples/langgraph_graph.py QUESTION PROVIDER:MODEL

Needs the langchain extra, and the provider's package and key.
"""

import asyncio
import sys

from langchain.chat_models import init_chat_model
from langchain_core.messages import SystemMessage
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

import didread
from didread.integrations.langchain import TOOLS, begin, check, config, sent_back


def build_graph(model, instructions="Be brief."):
    system = SystemMessage(f"{instructions}\n\n{didread.INSTRUCTIONS}")

    async def think(state):
        return {"messages": [await model.bind_tools(TOOLS).ainvoke([system, *state["messages"]])]}

    graph = StateGraph(MessagesState).add_sequence([begin, think])
    graph.add_node("tools", ToolNode(TOOLS)).add_node(check)
    graph.add_edge(START, "begin").add_edge("tools", "think")
    graph.add_conditional_edges("think", tools_condition, {"tools": "tools", END: "check"})
    graph.add_conditional_edges("check", sent_back, {True: "think", False: END})
    return graph.compile()


async def main(question, model):
    async with didread.Web() as web:
        run = didread.Run(web, budget=didread.Budget(calls=20))
        state = await build_graph(model).ainvoke({"messages": question}, config(run))
        print(state["messages"][-1].text)
        print(f"passed: {run.verdict.ok}, calls: {run.spent.calls}")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], init_chat_model(sys.argv[2])))
