"""The browser client: static files, which every server sends from its own port."""
