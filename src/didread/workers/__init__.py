"""Parsing in other processes, which can be killed at the deadline and can crash alone."""
