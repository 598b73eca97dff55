"""What Fowlplay costs to run, beside Colyseus and boardgame.io. The method is in README.md."""
