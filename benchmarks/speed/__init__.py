"""Every feature through every interface, beside its rival: `python -m benchmarks.speed`."""
