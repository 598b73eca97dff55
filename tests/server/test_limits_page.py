import re
from dataclasses import asdict
from pathlib import Path

from fowlplay_server.limits import Limits


def test_the_page_gives_every_limit_with_its_real_default():
    page = (Path(__file__).parents[2] / "docs/host/limits.md").read_text(encoding="utf-8")

    rows = re.findall(r"^\| `--([a-z-]+)`[^|]*\| ([\d,]+) \|", page, re.MULTILINE)

    assert {f.replace("-", "_"): int(n.replace(",", "")) for f, n in rows} == asdict(Limits())
