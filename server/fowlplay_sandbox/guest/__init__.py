"""The code that runs inside the sandbox. Nothing outside imports it, or trusts what it says."""
