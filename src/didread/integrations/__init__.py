"""Thin adapters: the MCP server, agent frameworks, and hooks for coding agents."""
