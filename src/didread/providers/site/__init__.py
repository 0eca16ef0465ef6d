"""The readers that go to a site themselves: plain HTTP, and the browser.

They obey the guard, robots.txt and a site's pauses at every hop. What they meet is the site's
doing.
"""
