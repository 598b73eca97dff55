"""The store of a cluster: one PostgreSQL database, which also says who owns each room."""
