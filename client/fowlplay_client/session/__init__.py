"""What a player has outside any game: identities, the profile, the local server and open rooms."""
