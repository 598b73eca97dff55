"""The computer player: `choose` picks its action, and `appraise` scores every action."""

from fowlplay_server.duel.computer.appraisal import Appraisal, appraise
from fowlplay_server.duel.computer.levels import choose

__all__ = ["Appraisal", "appraise", "choose"]
