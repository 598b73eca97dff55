"""The computer player: `choose` picks its action, and `appraise` scores every action.

Every level searches by alpha-beta (`search.py`), to the depths in `levels.py`. It counts hit
points and, under egg rules, the squares that each side is nearer to. Under fuse rules a hit burns
walls away, so counting squares would make it weaker. No ambush works against best play, so hard
also guesses how the enemy chases and plans against that (`opponent_model.py`).
"""

from fowlplay_server.duel.computer.appraisal import Appraisal, appraise
from fowlplay_server.duel.computer.levels import choose

__all__ = ["Appraisal", "appraise", "choose"]
