"""Words with places on a page, as Markdown in reading order. PDFs and scans share it.

Places are in points, with y growing down the page. Layout moves words and never changes them:
each word that goes in comes out.
"""
