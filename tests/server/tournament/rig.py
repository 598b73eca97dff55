"""A tournament on the in-memory server, with a host and entrants called P1, P2 and so on."""


class Tournament:
    def __init__(self, server, entrants, bot=False, start=True, **options):
        self.server, self.host, self.people = server, server.player("Host"), {}
        options = {"pause_seconds": 10, **options}
        self.code = self.host.ok("create", game="tournament", options=options)["room"]
        for _ in range(entrants):
            self.enter(bot=bot)
        if start:
            self.order("start")

    def enter(self, breed=None, **hello):
        name = f"P{len(self.people) + 1}"
        self.people[name] = person = self.server.player(name, **hello)
        person.ok("join", room=self.code, breed=breed)
        return person

    def order(self, kind, **details):
        reply = self.host.act(self.code, kind, **details)
        assert reply["type"] == "ok", reply

    @property
    def state(self):
        return self.host.state(self.code)

    @property
    def boards(self):
        """The pairings of this round that have no result."""
        return [pairing for pairing in self.state["pairings"] if not pairing["result"]]

    @property
    def points(self):
        return {line["name"]: line["points"] for line in self.state["standings"]}

    @property
    def paired(self):
        return {name for pairing in self.state["pairings"] for name in pairing["players"] if name}

    def sit_down(self, board, sides=(0, 1)):
        people = [self.people[board["players"][side]] for side in sides]
        for side, person in zip(sides, people, strict=True):
            assert person.ok("join", room=board["room"])["seat"] == side
        return people

    def play(self, board, winner=0):
        """Ends a duel by resignation, or by agreement if `winner` is None."""
        people = self.sit_down(board)
        for person in people if winner is None else [people[1 - winner]]:
            reply = person.act(board["room"], "draw" if winner is None else "resign")
            assert reply["type"] == "ok", reply

    def play_round(self, winner=0):
        """Plays what is left of the round, and waits for the next."""
        for board in self.boards:
            self.play(board, winner)
        self.server.clock.advance(12)

    def restart(self):
        self.server.restart(downtime=1000)
        self.host = self.host.again(self.code)
        for name, person in self.people.items():
            self.people[name] = person.again()
            self.people[name].ok("watch", room=self.code, hidden=True)  # which brings nobody back
