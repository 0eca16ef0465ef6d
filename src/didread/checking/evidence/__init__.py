"""The ledger gathered by page, and the ways to look something up in what was shown.

Text that the model was not shown is kept apart, and never counts as support.
"""
