"""The island party's rules: rounds on an island with hidden cats, and points. No clock, no I/O."""
