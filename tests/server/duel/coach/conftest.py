import pytest

from fowlplay_server.duel.coach import analysis
from tests.support.in_memory import server, start_server  # noqa: F401


@pytest.fixture(autouse=True)
def quick_coach(monkeypatch):
    """These mistakes are shallow enough for a small search."""
    monkeypatch.setattr(analysis, "REVIEW_POSITIONS", 1_500)
    monkeypatch.setattr(analysis, "HINT_POSITIONS", 1_500)
