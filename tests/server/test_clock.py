from fowlplay_server.clock import Clock


def test_the_clock_follows_short_gaps_and_stands_still_through_a_stall():
    clock = Clock(iter([100, 100.5, 102, 132, 132.5]).__next__)

    assert [clock.now() for _ in range(4)] == [100.5, 102, 102, 102.5]
