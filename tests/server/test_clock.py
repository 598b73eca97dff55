import pytest

from fowlplay_server.clock import LATE_SECONDS, UNREAD_SECONDS, Clock


def test_the_clock_stands_still_while_its_beat_is_late_however_often_it_is_read():
    real = [100]
    clock = Clock(lambda: real[0])
    clock.beat()
    readings = []
    for _ in range(300):  # a pass of the loop that takes 3 s, in pieces of 10 ms
        real[0] += 0.01
        readings.append(clock.now())
    assert (readings[0], readings[-1]) == pytest.approx((100.01, 100 + LATE_SECONDS))

    for _ in range(50):
        clock.beat()
        real[0] += 0.02
    assert clock.now() == pytest.approx(101 + LATE_SECONDS)


def test_a_turn_gets_back_all_that_passes_while_it_is_unread_in_two_slow_passes():
    real = [100]
    clock = Clock(lambda: real[0])
    clock.beat()
    came_at = clock.now()  # just after the sockets were polled
    real[0] += 1
    clock.beat()
    real[0] += 1  # on the sockets that are read before it
    assert clock.now() - came_at == pytest.approx(UNREAD_SECONDS)
