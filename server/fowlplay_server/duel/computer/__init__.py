"""The computer chicken. `choose` thinks where it is called; `pool` thinks in other processes."""

from fowlplay_server.duel.computer.appraisal import Appraisal, appraise
from fowlplay_server.duel.computer.levels import choose

__all__ = ["Appraisal", "appraise", "choose"]
