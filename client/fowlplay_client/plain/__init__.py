"""Both games line by line, with no cursor movement: for pipes and screen readers."""
