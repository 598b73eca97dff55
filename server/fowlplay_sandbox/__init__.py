"""The sandbox, in which other people's bots and breeds run: CPython in WebAssembly."""
