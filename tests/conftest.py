from hypothesis import settings

# Seeded, so that a red run is red for everybody. No deadline: speed is for the benchmarks.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
