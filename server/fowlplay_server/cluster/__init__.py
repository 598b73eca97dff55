"""A server as one node of several. Nothing outside this package needs Redis."""
