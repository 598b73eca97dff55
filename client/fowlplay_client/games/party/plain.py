"""An island party in plain mode."""

import math
import re
import time
from functools import partial

from fowlplay_client import Client, PartyState, PlaceCats, PlanRoute, Update
from fowlplay_client.games.island.plain import describe_walk
from fowlplay_client.games.party.plan import has_to_choose, next_keepers
from fowlplay_client.plain.hosted import HostedPlainRoom
from fowlplay_client.plain.menu import MenuItem
from fowlplay_client.plain.setup import setup_item
from fowlplay_client.plain.terminal import explain, is_typed, say
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.text import square
from fowlplay_protocol.events import RoundBegan, RoundScored
from fowlplay_protocol.narration import seat_name, sentence


class PlainParty(HostedPlainRoom[PartyState]):
    help = (
        "As an animal: route RRUR. As the keeper: cats 3,6 5,7.\n"
        "Also: board, scores, rules, help, quit."
    )
    _said_timer_ends = 0.0

    def show(self, state: PartyState) -> None:
        if state.round is None:
            say(f"Here so far: {', '.join(filter(None, state.members))}.")
        else:
            say(describe_party(state))
            if keepers := next_keepers(state):
                explain(keepers)
            if state.paused:
                say(sentence("held", state))
            elif state.ms_left is not None:
                explain(self._task(state))

    def show_update(self, update: Update[PartyState]) -> None:
        kinds = set(map(type, update.events))
        is_hurried = _timer_ends(update.state) < self._said_timer_ends - 1
        if RoundBegan in kinds:
            self.show(update.state)
        elif RoundScored in kinds:
            say(describe_round(update.state))
            self._say_own_place(update.state)
        elif is_hurried and has_to_choose(update.state, self.room.seat):
            explain(f"The others are ready. {self._task(update.state)}")

    def _say_own_place(self, state: PartyState) -> None:
        """Prints the player's place, because a long scoreboard scrolls out of sight."""
        if place := sentence("place", state, viewer=self.room.seat):
            say(place)

    def _task(self, state: PartyState) -> str:
        seat, seconds = self.room.seat, math.ceil((state.ms_left or 0) / 1000)
        self._said_timer_ends = _timer_ends(state)
        if not has_to_choose(state, seat):
            waited = [seat_name(state, score.seat) for score in state.scores if not score.ready]
            return f"{self._chosen(state)}Still choosing: {', '.join(waited) or 'nobody'}."
        for animal in state.animals:
            if animal.seat == seat:
                return (
                    f"You start at {square((animal.row, animal.col))}, and an escape pays"
                    f" {state.escape_points}. Within {seconds} s, type route and your moves."
                )
        return (
            f"You keep the cats, and a meal pays {state.meal_points}."
            f" Within {seconds} s, type cats and two squares."
        )

    def _chosen(self, state: PartyState) -> str:
        mine = self.room.mine or {}
        if mine.get("round") != state.round:
            return ""
        return f"You chose {mine.get('moves') or ' and '.join(map(square, mine['cats']))}. "

    async def run_command(self, word: str, rest: str) -> bool:
        if word == "scores":
            say(scoreboard(self.room.state))
            self._say_own_place(self.room.state)
        elif word in ("route", "cats"):
            await self._choose(word, rest)
        elif re.fullmatch("[udlr ]+", moves := f"{word} {rest}".lower()):
            await self._choose("route", moves)
        else:
            return await super().run_command(word, rest)
        return True

    async def _choose(self, word: str, text: str) -> None:
        room = self.room
        if not is_typed():  # a script is written ahead, so each choice waits for its round
            await self.until(lambda: has_to_choose(room.state, room.seat) or self.waits_in_vain())
        round = room.state.round or 0
        if word == "route":
            moves = re.sub(r"[\s,]", "", text).upper()
            await room.act(PlanRoute(round, moves))
            room.mine = {"round": round, "moves": moves}
            return
        numbers = [int(number) for number in re.findall(r"-?\d{1,6}", text)]
        if len(numbers) != 4:
            raise ValueError("Give two squares, each as row,column: cats 3,6 5,7")
        cats = (numbers[0], numbers[1]), (numbers[2], numbers[3])
        await room.act(PlaceCats(round, cats))
        room.mine = {"round": round, "cats": cats}


def _timer_ends(state: PartyState) -> float:
    return time.monotonic() + (state.ms_left or 0) / 1000


def describe_party(state: PartyState) -> str:
    heading = f"Everybody chooses in secret. A route has up to {state.steps} moves."
    walk = describe_walk(state, heading if state.stage == "planning" else "")
    return f"{walk}\n{scoreboard(state)}" if state.stage == "scores" else walk


def describe_round(state: PartyState) -> str:
    """Returns a finished round: where the cats were, how each animal went, and the scores."""
    cats = f"The cats were at {' and '.join(map(square, state.cats))}."
    routes = "; ".join(f"{animal.name} {animal.walked}" for animal in state.animals)
    return f"{cats} Walked: {routes}.\n{scoreboard(state)}"


def scoreboard(state: PartyState) -> str:
    lines = ["Scores:"]
    for score in state.scores:
        gained = f" (+{score.gained})" * bool(score.gained)
        lines.append(f"{score.place:>3}. {seat_name(state, score.seat)}: {score.points}{gained}")
    return "\n".join(lines)


open_party = partial(Launcher.create, create=Client.create_party)

PLAIN_MENU: dict[str, dict[str, MenuItem]] = {
    "more": {
        "party": setup_item("party", "Host an island party", partial(open_party, host=True)),
        "practise": setup_item("party_alone", "Try the party with the computer", open_party),
    }
}
