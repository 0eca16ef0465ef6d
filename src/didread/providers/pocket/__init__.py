"""The Pocket portal: AgentSearch's services, paid by the call from a wallet."""

from didread.providers.pocket.mcp import from_call_service

__all__ = ["from_call_service"]
