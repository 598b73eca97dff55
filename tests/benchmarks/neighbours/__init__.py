"""Whether one client can slow another's game. The method is in README.md.

PYTHONPATH chooses the server under test, so the benchmark's own imports must not follow it.
"""

import os
import sys
from pathlib import Path

sys.path[:] = [
    entry
    for entry in sys.path
    if entry not in os.environ.get("PYTHONPATH", "").split(os.pathsep)
    or not any(Path(entry).glob("fowlplay_*"))
]
