"""The scorer that compares a claim with what was shown: `python -m training.support`."""
