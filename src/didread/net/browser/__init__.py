"""Rendering in Chromium. Its modules load Playwright, so they are imported on first need.

`pool` lends a `tab` of the `process`, and `renderer` does one render in it. A `visit` takes the tab
to the page and decides on its requests, all of which leave by the `proxy` and go `upstream`.
`settling` says, from the text and the `traffic`, when the page is complete.
"""

WAIT_UNTIL = ("domcontentloaded", "load", "networkidle")
