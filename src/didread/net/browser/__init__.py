"""Rendering in Chromium. Its modules load Playwright, so they are imported on first need.

`pool` lends a `tab` of the `process`. A `visit` takes the tab to one page and decides on its
requests, all of which leave through the `proxy`. `settling` says when the text is complete.
"""
