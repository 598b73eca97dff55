"""Connections: WebSockets in, requests answered, limits kept."""
