"""The Pocket portal: AgentSearch's services, paid by the call from a wallet."""

from didread.providers.pocket.call_service import from_call_service

__all__ = ["from_call_service"]
