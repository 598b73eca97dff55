"""The store of a cluster: one PostgreSQL database, which also records who owns each room."""
