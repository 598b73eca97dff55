"""Faults that other game servers have had, each tried on real processes and real sockets."""

import sys

import pytest

from tests.faults.rig import Rig

if sys.platform != "linux":  # these tests use its signals, terminals, limits and /proc
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture
async def rig(tmp_path):
    async with Rig(tmp_path) as rig:
        yield rig
