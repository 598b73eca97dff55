"""The chicken duel."""
