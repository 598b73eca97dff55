"""The duel's rules, which have no I/O, no clock and no dice.

They import nothing of the server and little of the protocol, so that they can run apart from both.
`fowlplay_server.duel` has their public names.
"""
