"""Stores rooms, their updates, players, ratings, chat and bans, in SQLite or PostgreSQL."""
