from tests.support.in_memory import server, start_server  # noqa: F401
