"""Other people's JSON services, one file each, over the exchange in `api`.

Each translates its service's errors to our codes once. The service's own words go to the log alone.
"""
