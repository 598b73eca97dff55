"""The parts of the full-screen client that the games share."""
