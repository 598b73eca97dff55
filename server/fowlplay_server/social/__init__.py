"""What goes on around the games: the lobby, quick matches and chat."""
