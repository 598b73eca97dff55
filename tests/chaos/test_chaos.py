"""A tiny chaos run that keeps the full one working, and checks that the audit finds faults."""

import asyncio
import copy

import pytest
from msgspec.structs import replace

from fowlplay_client import DuelState, TournamentState
from fowlplay_protocol.events import Ended
from tests.chaos.runner import Plan, run
from tests.chaos.servers import OneServer

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def tiny_run(tmp_path_factory):
    plan = Plan(
        duels=3, islands=1, kills=2, tournaments=1, tick_ms=0, least_uptime=0, seconds_to_finish=40
    )
    return asyncio.run(run(plan, OneServer(tmp_path_factory.mktemp("chaos"))))


def faults_if(tiny_run, tamper, kind=DuelState):
    """Returns the faults that the audit finds after `tamper` changes the longest log of a kind."""
    outcome = copy.copy(tiny_run)
    outcome.log = copy.deepcopy(outcome.log)
    logs = (log for log in outcome.log.rooms.values() if isinstance(log[1].state, kind))
    tamper(max(logs, key=len))
    return [name for name, count in outcome.faults().items() if count]


def test_no_game_is_harmed_by_a_few_kills_and_cuts(tiny_run):
    assert not tiny_run.errors
    assert not any(tiny_run.faults().values()), tiny_run.faults()
    figures = tiny_run.figures()
    assert (figures["servers killed"], figures["games"]) == (2, 3 + 1 + 1 + 4)
    assert figures["rounds of tournaments"] == 2
    assert figures["fewest unfinished games at a kill"] > 0


def test_the_audit_notices_an_update_that_was_changed(tiny_run):
    def change(updates):
        updates[9] = replace(updates[9], events=updates[10].events)

    assert {"acknowledged actions lost", "rooms with two histories"} <= {
        *faults_if(tiny_run, change)
    }


def test_the_audit_notices_a_turn_too_many_that_no_client_saw(tiny_run):
    def repeat(updates):
        for _ in range(2):  # since the last turn may be the computer's, which no client asked for
            updates[len(updates) + 1] = replace(updates[len(updates) - 1], seq=len(updates) + 1)

    expected = ["actions applied twice", "clients that end on another state"]
    assert faults_if(tiny_run, repeat) == expected


def test_the_audit_notices_a_game_that_was_abandoned(tiny_run):
    def abandon(updates):
        updates[len(updates)] = replace(updates[len(updates)], events=[Ended(0, "abandoned")])

    assert "games lost to an outage, or stuck" in faults_if(tiny_run, abandon)


def test_the_audit_notices_a_result_that_went_the_other_way(tiny_run):
    def swap(updates):
        last = updates[len(updates)]
        first, *others = last.state.pairings
        pairings = [replace(first, players=first.players[::-1]), *others]
        updates[last.seq] = replace(last, state=replace(last.state, pairings=pairings))

    assert {"pairings or results that changed", "points that are not those of the duels"} <= {
        *faults_if(tiny_run, swap, TournamentState)
    }
