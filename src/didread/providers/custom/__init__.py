"""The user's own functions and objects, held to the same rules as our providers.

What they return is not trusted: it passes the wall check and the guard like any other text.
"""
