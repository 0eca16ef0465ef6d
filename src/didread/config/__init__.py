"""What the user chose, and where such choices are found.

A name that is not known is refused, since a misspelt cap would be no cap. The hook loads `sources`,
so this file imports nothing.
"""
