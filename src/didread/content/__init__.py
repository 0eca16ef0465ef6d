"""Bytes to a page, or to the reason why they are not one. Nothing here does I/O.

`parsing` picks a reader from `formats`. For `html`, `selection` chooses the main content and
`walls` judges whether it is the page at all. A page is refused only on evidence.
"""
