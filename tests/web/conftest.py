"""Chromium, driven by Playwright against real servers. The tests skip where there is none."""

import shutil

import pytest

from tests.web.browsers import WebRig

BUILDS = "chromium-headless-shell", "chromium", "chromium-browser"  # the first is the quickest


@pytest.fixture
async def web(request, tmp_path):
    if not (chromium := next(filter(None, map(shutil.which, BUILDS)), None)):
        stop = pytest.fail if request.config.getoption("--require-engines") else pytest.skip
        stop("Chromium is not installed")
    async with WebRig(tmp_path) as rig:
        await rig.launch(chromium)
        yield rig
    assert rig.errors == []
