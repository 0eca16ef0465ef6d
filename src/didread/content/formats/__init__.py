"""Which kind of file a body is, and a reader for each kind but HTML.

`registry` has a row for each format. A reader is imported when first needed, since most bring a
native library.
"""
