"""Prints Markdown tables. Arguments pick some of the parts by name."""

import os
import subprocess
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


NAMES = [*PARTS, "transcripts"]

chosen = sys.argv[1:] or NAMES
if unknown := set(chosen) - set(NAMES):
    sys.exit(f"Unknown: {', '.join(unknown)}. The parts are {', '.join(NAMES)}.")
if parts := [PARTS[name] for name in chosen if name in PARTS]:
    with tempfile.TemporaryDirectory() as home, site.serving() as origin:
        os.environ["DIDREAD_HOME"] = home
        print("| Work; what it is set beside | didread | Beside it | Outcome |\n|---|---|---|---|")
        for part in parts:
            for row in part(origin):
                print(f"| {' | '.join(row)} |", flush=True)
    print(flush=True)
if "transcripts" in chosen:
    # From a small process, since a child's peak memory counts its parent's size at the fork.
    subprocess.run([sys.executable, "-m", "benchmarks.speed.transcripts"], check=True)
