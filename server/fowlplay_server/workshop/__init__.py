"""The workshop, in which players write a bot and a breed, try them, and enter them.

It has no room of its own: a Run is a private duel, and an entry is a seat in a tournament.
"""
