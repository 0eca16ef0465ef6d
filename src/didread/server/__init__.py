"""The tools as an MCP server, over standard streams (`mcp`) or HTTP (`app`).

A replica keeps no state, so any of them can take any request. The token alone decides whose task
a request belongs to.
"""
