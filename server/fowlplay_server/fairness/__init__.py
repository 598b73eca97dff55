"""Shares what is scarce among clients: the event loop, the disk, and the limits a minute.

Each request is charged for what it has used, to its player and to its address. Whoever is over a
share waits until it has refilled, and is refused only after a few seconds of that. Where an address
is over its share, the player there who has used least goes first.
"""
