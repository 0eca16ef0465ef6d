"""Prints a Markdown table. Arguments pick some of the parts by name."""

import os
import sys
import tempfile

from benchmarks.speed import checking, reading, serving, site

PARTS = {
    part.__name__: part
    for part in (
        reading.library,
        reading.blocking,
        serving.mcp_server,
        reading.command,
        reading.neighbours,
        reading.views,
        reading.endurance,
        checking.scaling,
    )
}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"Unknown: {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
with tempfile.TemporaryDirectory() as home, site.serving() as origin:
    os.environ["DIDREAD_HOME"] = home
    print("| Work; what it is set beside | didread | Beside it | Outcome |\n|---|---|---|---|")
    for name in sys.argv[1:] or PARTS:
        for row in PARTS[name](origin):
            print(f"| {' | '.join(row)} |", flush=True)
