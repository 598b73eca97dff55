"""Shares what is scarce among clients: the event loop, the disk, and the limits a minute.

There are two ideas. A bucket holds what a player or an address may still use, and is charged for
each piece of work. Whoever finds it empty waits in its queue, which takes turns among addresses and
players, and is refused only after a few seconds of that.
"""
