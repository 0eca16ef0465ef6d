"""The shape of an answer: its blocks, sentences, links and markers.

Every place is an offset into the answer as it was given. Nothing here looks at the ledger.
"""
