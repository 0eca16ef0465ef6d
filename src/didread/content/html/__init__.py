"""HTML to blocks of Markdown: all that a person could see on the page, and nothing else.

`page` runs the steps in order. Most of them edit the tree, so a tree is read once.
"""
