"""Work that takes too long for the event loop, and the processes that do it."""
