"""Views of a verdict for people."""
