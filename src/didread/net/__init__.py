"""Connections: the address guard, HTTP, robots.txt and the browser.

Every connection to a site is dialled through the guard, to an address that it vetted. Every
transfer has a deadline and a limit on its size.
"""
