"""The menus and the entry points of both front ends: all that needs the list of games."""
