"""What a room is, and how rooms are loaded, changed, stored and shown, whatever the game."""
