"""Codex: `events` reads and answers its hook events, and `setup` edits its settings."""
