"""The server's command line, and the code that puts a server together and starts it."""
