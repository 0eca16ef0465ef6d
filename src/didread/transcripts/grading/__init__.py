"""From another tool's call and its reply to entries of the ledger.

A grade says only what the record shows. Where the reply was not kept, the grade says so.
"""
