"""Players who keep looking away, and a judge of whether they lose to what they were not shown.

The judge knows only the updates that are logged, and what reached each player's tabs.
"""

from collections import defaultdict
from math import inf

import msgpack

AWAY, GRACE, WAITING, DAY = 60, 10, 3600, 86_400
NOTICED_AFTER = 10  # the silence for which the server drops a link
ROUNDING = 0.51  # a `due` can be in whole seconds


class Tab(list):
    """One connection, and the messages that it is sent. A locked phone takes none of them in."""

    def __init__(self, person):
        self.person, self.link = person, person.lister.again()
        self.link.received = self
        self.follows, self.shows, self.locked_at = set(), None, None

    @property
    def works(self):
        return self.link.open and not self.link.silent

    def append(self, message):
        super().append(message)
        if self.works and "room" in message:
            self.person.take_in(message, is_visible=message["room"] == self.shows)

    def show(self, code, keeps_following=True, by="watch"):
        """Goes to a room's page, or with None to a page that is no game's."""
        before, self.shows = self.shows, code
        if before and keeps_following:
            self.follow(before, hidden=True)
        elif before:
            self.link.ok("unwatch", room=before)
            self.follows.discard(before)
        return code and self.follow(code, by)

    def follow(self, code, by="watch", **hidden):
        self.follows.add(code)
        return self.link.ok(by, room=code, **hidden)

    def lock(self, now):
        self.link.silent, self.locked_at = True, now


class Person:
    """All that a player can know. Each dict is by room."""

    def __init__(self, server, name):
        self.name, self.date = name, server.clock.date
        self.lister = server.player(name)  # which follows no room, and only asks for `games`
        self.tabs = [Tab(self)]
        self.states = {}  # the last to reach them, and when it did
        self.away_seconds = {}
        self.has_seen = set()  # on its own page, after its start
        self.last_there = defaultdict(lambda: -inf)

    def take_in(self, message, is_visible):
        code, presence = message["room"], message.get("presence", message)
        if state := message.get("state"):
            self.states[code] = state, self.date()
            if is_visible and state["phase"] == "playing":
                self.has_seen.add(code)
        if "away_seconds" in presence:
            self.away_seconds[code] = presence["away_seconds"]

    def note_where(self):
        for tab in self.tabs:
            self.last_there |= dict.fromkeys(tab.follows if tab.works else (), self.date())

    def seconds_gone(self, code):
        self.note_where()
        return self.date() - self.last_there[code]


class Judge:
    """Reads each update just before it is stored, and so before anybody is sent it."""

    def __init__(self, server, people):
        self.server, self.people = server, {person.name: person for person in people}
        self.faults = set()  # the rules that have been broken
        self.states, self.changed_at, self.started_at = {}, {}, {}  # by room
        self.listed = {}  # by room and name, the `due` that `games` gave since anything happened
        self.is_claiming = False
        self.read_the_log()

    def read_the_log(self):
        store = self.server.manager.store
        append = store.append
        store.append = lambda entry: self._read(entry) or append(entry)

    def ask_for_games(self):
        self.listed = defaultdict(dict)
        for name, person in self.people.items():
            for game in person.lister.ok("games")["games"]:
                self.listed[game["room"]][name] = game["due"]

    def require(self, condition, rule):
        if not condition:
            self.faults.add(rule)

    def _read(self, entry):
        update, now = msgpack.unpackb(entry.message), self.server.clock.date()
        code, state = update["room"], update["state"]
        if state["phase"] != "waiting":
            self.started_at.setdefault(code, now)
        for event in update["events"]:
            if event["kind"] == "walk_began":
                for seat in event["stand_ins"]:
                    self._judge_round(code, state, self.people[state["members"][seat]], now)
            elif event["kind"] == "ended" and state["game"] == "duel":
                self._judge_duel(code, state, now)
            elif event["kind"] == "ended" and self.states[code]["phase"] == "waiting":
                self.require(now >= self.changed_at[code] + WAITING, "a room waits for its host")
                self._require_listed(code, state["members"][0], now)
            elif event["kind"] == "ended" and self.states[code].get("stage") == "too_few":
                self._judge_early_end(code, now)
        if update["events"][0]["kind"] != "host_changed":
            self.changed_at[code] = now
        self.states[code] = state
        self.listed.pop(code, None)

    def _require_listed(self, code, name, now):
        if name in (listed := self.listed.get(code, ())):
            due = listed[name]
            self.require(due and due <= now + ROUNDING, "the list of games has the deadline")

    def _judge_early_end(self, code, now):
        for person in self.people.values():
            self._require_listed(code, person.name, now)
            if not person.seconds_gone(code):
                seen, at = person.states[code]
                ends = inf if seen["ms_left"] is None else at + seen["ms_left"] / 1000
                self.require(ends <= now + 0.001, "a tournament counts down to an early end")

    def _judge_round(self, code, state, loser, now):
        self._require_listed(code, loser.name, now)
        seen, at = loser.states[code]
        is_timed = seen["round"] == state["round"] and seen["ms_left"] is not None
        ends = at + seen["ms_left"] / 1000 if is_timed else inf
        if not (gone := loser.seconds_gone(code)):
            self.require(ends <= now + 0.001, "a party's timer is true")
        elif ends > now + 0.001:
            self.require(gone >= GRACE, "a party gives its grace")

    def _judge_duel(self, code, state, now):
        winner, reason = state["result"]["winner"], state["result"]["reason"]
        for each in state["chickens"] if state["tournament"] and reason == "deserted" else ():
            self._require_listed(code, each["name"], now)  # since it costs them points
        if winner is None or reason not in ("timeout", "idle", "abandoned"):
            return
        loser = self.people[state["chickens"][seat := 1 - winner]["name"]]
        if not self.is_claiming:
            self._require_listed(code, loser.name, now)
        if not state["tournament"]:
            self.require(code in loser.has_seen, "an unseen duel is not lost")
        seen, at = loser.states.get(code, (None, None))
        if reason == "abandoned":
            gone = min(loser.seconds_gone(code), now - self.started_at[code])
            told = AWAY if self.is_claiming or not seen else loser.away_seconds[code]
            self.require(told and gone >= told, "an absence loses only after its countdown")
        elif not seen:
            self.require(False, "a clock waits until its player comes")
        elif state["clocks"]:
            self.require(at + seen["clocks"][seat] / 1000 <= now + 0.001, "a clock is true")
        elif seen["turn"] == seat and seen["due"]:
            self.require(seen["due"] <= now + ROUNDING, "a date that is due is true")
        else:
            self.require(seen["days"] and at + seen["days"] * DAY <= now, "a turn has its days")
