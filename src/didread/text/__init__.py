"""Small operations on text: words, URLs, Markdown links, ranges, and other people's JSON.

Nothing here knows of pages or tasks. The hook loads this package, so this file imports nothing.
"""
