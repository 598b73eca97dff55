"""The parts of plain mode that the games share. Plain mode is for pipes and screen readers."""
