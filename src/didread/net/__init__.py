"""Guarded connections: which addresses may be dialled, and HTTP over them."""
