"""The coach: hints in a duel against the computer, and reviews of finished duels."""
