"""The computer chicken's public interface. Its code is in `duel/computer/`."""

from fowlplay_server.duel.computer import Appraisal, appraise, choose

__all__ = ["Appraisal", "appraise", "choose"]
