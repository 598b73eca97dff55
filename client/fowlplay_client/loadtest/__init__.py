"""`fowlplay loadtest`: many real duels against one server, and how it bore them."""
