"""One thin adapter for each agent framework.

An adapter decides nothing: it hands calls and answers to a `Run`, and passes on what comes back.
"""
