"""The catalogue of what events, results, rules and lessons say, shared by every client.

It is plain data that can be sent as JSON, and `narration.py` fills it in. An entry is a template,
or a mapping from conditions to entries, of which the first that holds is used. If none holds,
there is nothing to say.

In a template:

    {hp}         the field `hp`. A list is joined by commas, and nil or a missing field is empty
    {seat:name}  the name of the player in that seat, or the names for a list of seats
    {>result}    the entry `result`, filled in with the same fields

As a condition:

    hit          the field is not nil, false, 0 or empty
    fate=eaten   the field, as a template would show it, equals the template after the `=`
    else         always holds

The field `viewer` is the reader's seat. Those such as `on_target` and `place` are then theirs.
"""

from fowlplay_protocol.island import FATE_MESSAGES

Wording = str | dict[str, "Wording"]

SENTENCES: dict[str, Wording] = {
    # Events, by kind. The fields are those of the event and of the state that came with it.
    "event.joined": "{name} joins.",
    "event.left": "{name} leaves.",
    "event.removed": {  # with no name, which may be why they were removed
        "game=tournament": "An entrant is removed.",
        "else": "A player is removed.",
    },
    "event.started": {
        "game=duel": "The duel begins.",
        "game=party": "The party begins.",
        "game=tournament": "The tournament begins.",
        "round": "A new island, and two cats are hiding. A scout goes first.",
        "else": "The walk begins.",
    },
    "event.ended": "{>result}",
    "event.renamed": "The operator renames a player to {name}.",
    "event.host_changed": "{seat:name} is the host now.",
    "event.entry_changed": "{>entry}",
    "event.applicants_changed": "",
    "event.paused": {"on": "{>held}", "else": "The host lets the game go on."},
    "event.shortened": "The host makes this round the last.",
    "event.round_paired": "",
    "event.round_opened": "Round {round} of {rounds} begins.",
    "event.round_overran": "The round has gone on too long, so its last duels are drawn.",
    "event.board_scored": "",  # `pairing` says it, from the pairing's fields
    "event.entered": "",
    "event.sat_out": {"on": "{seat:name} sits out.", "else": "{seat:name} is back in."},
    "event.moved": {
        "start={end}": "{seat:name} is blocked.",
        "else": "{seat:name} moves to {end}.",
    },
    "event.turned": "{seat:name} turns {direction}.",
    "event.fired": {
        "splash": "{seat:name} fires, and hits with a splash off the egg at {splash}!",
        "hit": "{seat:name} fires and hits!",
        "else": "{seat:name} fires and misses.",
    },
    "event.burned": {
        "joined": "Eggs that touch are one fuse, whoever laid them. {>burned.path}",
        "path": "{>burned.path}",
        "else": "The fuse burns.",
    },
    "burned.path": "The fuse burns from {struck} to {seat:name}.",
    "event.hinted": "With a hint, a win here earns no star.",
    "event.refuted": {
        "hp=": "If you played on, it would win.",
        "damage=0": "It can stay out of harm's way.",
        "else": "At best, you could get it down to {hp} HP.",
    },
    "event.hit": {
        "absorbed": "{seat:name} loses {damage} HP ({absorbed} absorbed), {hp} left.",
        "else": "{seat:name} loses {damage} HP, {hp} left.",
    },
    "event.pushed": "{seat:name} is knocked to {end}.",
    "event.special": "{seat:name} uses {name}.",
    "event.healed": "{seat:name} heals {amount} HP, to {hp}.",
    "event.idled": {"damage": "{seat:name} idles and loses {damage} HP, {hp} left."},
    "event.walled_off": "The chickens are walled off, and {winner:name} is certain to win.",
    "event.playing_out": "{seat:name} lets the computer finish for them.",
    "event.draw_offered": "{seat:name} offers a draw.",
    "event.animal_added": {"seat=": "", "else": "{seat:name} brings {name}."},
    "event.animal_removed": "{seat:name} takes {name} back.",
    "event.stepped": "",  # the board shows it
    "event.fate": {"crowded": "", "else": "{>fate}"},
    "fate": {f"fate={fate}": f"{{name}}: {text}" for fate, text in FATE_MESSAGES.items()},
    "event.wave_began": "Wave {wave} sets off.",
    "event.shivered": "{name} shivers at {at}!",
    "event.cat_found": "A cat pounces at {at}!",
    "event.round_began": "Round {round} of {rounds}: {keeper:name} keeps the cats.",
    "event.ready": "{seat:name} is ready.",
    "event.walk_began": {
        "stand_ins": "Off they go! A stand-in plays for {stand_ins:name}, for no points.",
        "else": "Off they go!",
    },
    "event.round_scored": (
        "{escaped} escaped, {eaten} eaten. {keeper:name} gets {keeper_gained} as the keeper."
    ),
    # Results. A reason that this release does not know is shown as it is.
    "result": {
        "game=duel": {"winner=": "{>result.no_winner}", "else": "{>result.win}"},
        "called_off": "{>result.called_off}",
        "pays": "The cats were at {lairs}. They ate {eaten}, and {escaped} got away.",
        "game=party": {
            "shared": "{winners} share the win, with {>points}.",
            "tied": "{winners} wins with {>points}, by the shorter escapes.",
            "else": "{winners} wins with {>points}.",
        },
        "game=tournament": {
            "winners=": "Nobody is left to win.",
            "shared": "{winners} share the win, with {>points}.",
            "tied": "{winners} wins with {>points}, on tie-breaks.",
            "else": "{winners} wins with {>points}.",
        },
    },
    "points": {"points=1": "1 point", "else": "{points} points"},
    "result.win": {
        "reason=knockout": "{winner:name} wins by a knock-out.",
        "reason=round_limit": "{winner:name} wins on hit points, after too long without a hit.",
        "reason=exhausted": "{winner:name} wins: {loser:name} idled its last hit point away.",
        "reason=resigned": "{winner:name} wins: {loser:name} resigned.",
        "reason=crashed": "{winner:name} wins: {loser:name}'s code crashed.",
        "reason=refuted": "Now there is no win in time.",
        "reason=timeout": "{winner:name} wins: {loser:name} ran out of time.",
        "reason=abandoned": "{winner:name} wins: {loser:name} did not come back.",
        "reason=forfeit": "{winner:name} wins by forfeit: their rival was removed.",
        "reason=idle": "{winner:name} wins: {loser:name} stopped playing.",
        "else": "{winner:name} wins ({reason}).",
    },
    "result.no_winner": {
        "reason=round_limit": "A draw: too long without a hit, and level on hit points.",
        "reason=agreed": "A draw, by agreement.",
        "else": "{>result.called_off}",
    },
    "result.called_off": {
        "reason=aborted": "It was called off.",
        "reason=expired": "It was called off after a long wait.",
        "reason=deserted": "It was called off because nobody came back.",
        "reason=host_gone": "It was called off because the host did not come back.",
        "reason=stopped": "The tournament has stopped this duel.",
        "reason=operator": "The server's operator has ended it.",
        "reason=server_error": "It was called off because of a fault in the server.",
        "game=duel": "Nobody wins ({reason}).",
        "else": "It was called off ({reason}).",
    },
    # Any room
    "title": {
        "game=duel": "{first:name} v {second:name}",
        "game=tournament": "Tournament of {host:name}",
        "else": "Island with {>title.members}",
    },
    "title.members": {"seats": "{seats:name}", "else": "nobody"},
    "title.short": {
        "game=duel": "Duel",
        "game=party": "Party",
        "game=tournament": "Tournament",
        "round": "The public island",
        "else": "Island",
    },
    "invitation": {
        "game=duel": "Join the duel",
        "game=party": "Join the party",
        "game=tournament": "Join the tournament",
        "else": "Join the island",
    },
    "paused": "The server cannot reach this room just now. Its clocks stand still.",
    "bookmark": {
        "game=duel": {"rival": "Duel against {rival}", "else": "Duel that you host"},
        "game=party": "Island party",
        "game=tournament": "Tournament",
        "else": "Island",
    },
    "link": {"connected": "Connected again.", "else": "Link lost. Reconnecting..."},
    "link.gone": "The server is not answering: your network or the server is down. Still trying...",
    "link.offline": "This device is offline.",
    "chat.unheard": "The players will not see your lines until the game is over.",
    "removed": "The host has removed you from this room.",
    # A room that has a host
    "entry": {
        "entry=closed": "The room is closed to newcomers.",
        "entry=approve": "The host approves each newcomer's name.",
        "else": "The room is open to newcomers.",
    },
    "heading": {
        "round=": "{>bookmark}",
        "round=0": "{>bookmark}",
        "game=island": "The public island",
        "else": "{>bookmark}, round {round} of {rounds}",
    },
    "place": {
        "place=": "",
        "own_points=1": "You are in place {place} of {ranked}, with 1 point.",
        "round": "You are in place {place} of {ranked}, with {own_points} points.",
    },
    "applied": "The host has been asked to let you in.",
    "declined": "The host has not let you in.",
    "held": {
        "game=tournament": {
            "round={rounds}": "This round is the last, so the host's pause holds nothing up.",
            "else": "The host has paused the tournament before the next round.",
        },
        "else": "The host has paused the game.",
    },
    "ask.entry": {
        "entry=open": "This admits all who wait ({applicants}), whatever their names.",
        "else": "This turns away all who wait ({applicants}).",
    },
    "last_round": {"round={rounds}": "This round is the last."},
    "keepers": {"keepers": "Next to hide the cats: {keepers:name}."},
    "party.stage": {
        "phase=over": "{>result}",
        "paused": "{>held}",
        "stage=scores": "{>event.round_scored}",
        "awaited": "Waiting for {awaited}.",
    },
    # A tournament. A pairing's fields are its two names, and its result's.
    "pairing": {
        "reason=bye": "{first} has a bye.",
        "reason=": "{first} v {second}",
        "winner=0": "{first} beats {second}{>pairing.how}.",
        "winner=1": "{second} beats {first}{>pairing.how}.",
        "reason=no_show": "Neither {first} nor {second} came.",
        "reason=forfeit": "{first} and {second} both forfeit.",
        "else": "{first} and {second} draw.",
    },
    "pairing.how": {
        "reason=no_show": ", who did not come",
        "reason=forfeit": " by forfeit",
        "reason=timeout": " on time",
        "reason=crashed": ", whose code crashed",
    },
    "tournament.stage": {
        "phase=over": "{>result}",
        "phase=waiting": {
            "ranked=0": "Waiting for two entrants.",
            "ranked=1": "Waiting for a second entrant.",
            "else": "Waiting for {host:name} to start.",
        },
        "stage=duels": "Round {round} of {rounds}.",
        "stage=pairing": "Pairing the next round...",
        "paused": "{>held}",
        "stage=too_few": "Waiting for two entrants who do not sit out.",
        "else": "Round {round} of {rounds} is over.",
    },
    "tournament.terms": (
        "{>tournament.format}, {>tournament.rounds}{>rules_name}. Clock: {initial} s, plus"
        " {increment} s a turn. {>tournament.bots}"
    ),
    "tournament.format": {"format=swiss": "Swiss", "else": "Round robin"},
    "tournament.rounds": {  # which can depend on how many enter
        "phase=waiting": "",
        "rounds=1": "1 round, ",
        "else": "{rounds} rounds, ",
    },
    "tournament.bots": {"bots": "Bots may enter, and are marked.", "else": "No bots may enter."},
    "tournament.sits_out": "You sit out, and are not paired until you come back.",
    "tournament.tie_breaks": {
        "tie_breaks=sonneborn_berger": (
            "Of entrants with as many points, the one who did better against strong rivals is"
            " ahead. S-B (Sonneborn-Berger) adds up a beaten rival's points in full and a drawn"
            " one's by half. A rival who was not there counts as beaten."
        ),
        "else": "{>tournament.buchholz}",
    },
    "tournament.buchholz": (
        "Of entrants with as many points, the one who met stronger rivals is ahead. Cut adds up"
        " their rivals' points without the lowest, Buchholz adds them all, and S-B"
        " (Sonneborn-Berger) counts a beaten rival's in full and a drawn one's by half. A round"
        " with no duel counts as one against a rival with their own points, up to half the rounds."
    ),
    # The headings of standings and scorecards, in `full`, as usual, or `brief`
    "column.points": {"brief": "Pts", "else": "Points"},
    "column.buchholz_cut": {"full": "Buchholz without the lowest", "else": "Cut"},
    "column.buchholz": {"brief": "Buch", "else": "Buchholz"},
    "column.sonneborn_berger": {"full": "Sonneborn-Berger", "else": "S-B"},
    # The public island. `pay` is for an escape, and `fate` is that of the watcher's own animal.
    "public.clue": {
        "found=2": "Both cats are out, so any way round them is safe.",
        "found": "One cat still hides in the long grass. Animals shiver (!) right beside it.",
        "else": "Two cats hide in the long grass. Animals shiver (!) right beside one.",
    },
    "public.ask": "Draw a way from a flag to the bridge.",
    "public.drawing": "At {end}, with {left} of {steps} moves left.",
    "public.ready": {
        "meets_cat": "That way runs into a cat!",
        "is_risky": {
            "wave=3": "That way crosses long grass. Send it for {pay}: this is the last wave.",
            "else": "That way crosses long grass. Send it for {pay}, or wait for more clues.",
        },
        "else": "That way is safe. Send it for {pay}!",
    },
    "public.stakes": "An escape pays {pay}. Anything else costs {penalty}.",
    "public.own": {
        "fate=escaped": "Your animal escaped: +{pay}!",
        "fate=eaten": "Your animal was eaten: -{penalty}.",
        "fate": "Your animal {fate}: -{penalty}.",
        "walked": "Your animal is running for {pay}.",
        "else": "Your animal goes with the next wave, for {pay}.",
    },
    "public.closed": {"phase=playing": "The last wave runs for it. A new island follows."},
    # The duel. An offer has a label, and most have a question that is asked first.
    "offer.claim": "Claim the win",
    "offer.play_out": "Finish for me",
    "offer.draw": {"offered": "Accept draw", "else": "Offer a draw"},
    "offer.abort": "Abort",
    "offer.resign": "Resign",
    "ask.draw": {"offered": "Accept the draw, and end this duel?", "else": "Offer a draw?"},
    "ask.abort": "Call this duel off, with no winner?",
    "ask.resign": "Resign, and lose this duel?",
    "headline": {
        "phase=waiting": "Waiting",
        "phase=playing": {"turn={viewer}": "Your turn", "else": "{turn:name} to move"},
        "winner=": "No winner",
        "viewer=": "Game over",
        "winner={viewer}": "You win!",
        "else": "You lose",
    },
    "puzzle.headline": {  # with the fields of the state's `puzzle`
        "phase=playing": {"turns_left=1": "Last turn", "else": "{turns_left} turns left"},
        "winner={viewer}": "Solved!",
        "else": "Not solved",
    },
    "puzzle.name": {
        "today": "Today's puzzle",
        "number": "Puzzle {number}",
        "else": "Your missed win",
    },
    "puzzle.count": "That makes {solved} of {puzzles}.",
    "review.missed_win": "Turn {number}: you could have forced a win in {turns}.",
    "ladder.won": {
        "star": "Rung {rung} is yours, with a star!",
        "else": "Rung {rung} is yours, but hints cost the star.",
    },
    "ladder.top": "You rule the roost, with {stars} of {rung} stars.",
    "puzzle.goal": "Bring your rival to 0 HP within {turns} of your turns, whatever it does.",
    "duel.waiting": {
        "score": "The rematch starts when both are here, with seats swapped.",
        "else": "The duel starts when a second player joins.",
    },
    "prompt": {
        "first_turn": "Press the way you face to move, or another way to turn.",
        "on_target": "Your shot would land.",
        "threatened": {
            "idle_warning": "{>warning.idle} Its shot would land.",
            "else": "Its shot would land.",
        },
        "idle_warning": "{>warning.idle}",
    },
    "others_waiting": "Somebody is waiting under {>rules_name}.",
    "rating": {
        "provisional": "Rating {rating} ({change}), provisional",
        "else": "Rating {rating} ({change})",
    },
    "warning.idle": "Move or land a hit, or lose 1 HP.",
    "warning.draw": {
        "draw_offer=": "",
        "draw_offer={viewer}": "You offer a draw.",
        "else": "{draw_offer:name} offers a draw.",
    },
    "warning.quiet": {
        "quiet_turns_left=1": "1 more turn with no hit, and hit points decide.",
        "too_quiet": "{quiet_turns_left} more turns with no hit, and hit points decide.",
    },
    "hint": "Hint: {action}.",
    "hint.thinking": "The coach is thinking…",
    "review.mark": {
        "lost_game": 'Turn {number}: {seat:name}\'s "{played}" cost the duel.',
        "else": 'Turn {number}: {seat:name}\'s "{played}" cost {hp_lost} HP.',
    },
    "review.better": "Better: {better}.",
    "review.no_marks": "The coach found no turn that lost hit points or the game.",
    "rematch.waiting": {
        "rival_left": "{rival} has left, and is not seeing your offer.",
        "rival": "Waiting for {rival} to accept a rematch.",
        "else": "Waiting for your rival to accept a rematch.",
    },
    "rematch": {
        "started": "The rematch has started.",
        "offerer": "{offerer} offers a rematch.",
        "withdrawn": {
            "rival_left": "{rival} has left, so the offer has lapsed.",
            "else": "The offer of a rematch was withdrawn.",
        },
        "rival_left": "{rival} has left.",
    },
    "walled_off": {
        "certain_winner=": "",
        "playing_out": "The rest is being played for you.",
        "certain_winner={viewer}": "Walled off: you are certain to win.",
        "else": "Walled off: {certain_winner:name} is certain to win.",
    },
    # What a chicken's status words mean. A breed from a file can have words that are not here.
    "status.guarded": "its guard absorbs some of the next hit",
    "status.reloading": "it cannot fire on its next turn",
    "status.chilled": "it moves only one square at a time, for a few turns",
    "status.idle": "its free idle turn is used, so it must move or hit, or lose 1 HP",
    # The guided duel. `advised` is the kind of action that the server's hint names. `you`,
    # `your_aim` and `its_fuse` are marks on the client's board.
    "lesson": {
        "done": "That is all there is to it. Now finish it off! You can still ask for a hint.",
        "first_turn": (
            "You are chicken {you}. Shoot your rival down to 0 HP to win. You move the way you"
            " face, and lay eggs as you go."
        ),
        "was_hit": "You were hit: it shot you, or the eggs joined to you. Mind where it aims.",
        "advised=fire": {
            "on_target": {
                "shared_fuse": "The trails have joined, so a shot at either hits. Shoot first!",
                "else": "Your {your_aim} is on your rival or its fuse. Fire, and the fuse burns!",
            },
            "idle_warning": "{>lesson.costly}",
            "else": "Let it come to you. A miss passes your turn.",
        },
        "advised=turn": {
            "idle_warning": "{>lesson.costly}",
            "else": "Any other way turns you. Your {your_aim} shows where you would shoot.",
        },
        "threatened": "It is aiming at you or your fuse, so it can hit. Watch where it faces.",
        "idle_warning": "One turn without a step or a hit is free. Move now, or lose 1 HP.",
        "hits": "A hit burns the whole fuse away. Now hunt its new trail.",
        "else": "The eggs marked {its_fuse} are your rival's fuse. Get your {your_aim} onto one.",
    },
    "lesson.costly": "Another turn with no step or hit costs 1 HP, but the rest look worse.",
    # Rules: a line for a menu, two for a first duel, and all of them with a line for each paragraph
    "rules_name": {"rules=eggs": "egg rules", "else": "{rules} rules"},
    "rule_set": {
        "name=classic": "an open yard: line up, and lob a shot",
        "name=eggs": "your trail is a wall: box your rival in",
        "name=fuse": "shoot your rival's trail, and it burns",
        "else": "{description}",
    },
    "intro.classic": (
        "A plain shot lands two ahead. Strides of two never line up: run into an edge to fix it."
    ),
    "intro.eggs": (
        "Your trail of eggs is a wall: box your rival in. Two turns with no step or hit cost 1 HP."
    ),
    "intro.fuse": (
        "The eggs joined to a chicken are its fuse: shoot your rival's to hit it. Two turns with no"
        " step or hit cost 1 HP."
    ),
    "rules.duel": (
        "Two chickens take turns on a 10 x 10 yard. A turn is one of: move the way you face, turn"
        " to face another way, fire, or use your breed's special. Bring your rival to 0 hit points"
        " to win. If there is a clock, running out of time loses.\n"
        "Classic rules: a plain chicken moves two squares and stops at the edge or before its"
        " rival. Its shot is lobbed over the next square and lands two ahead. Strides of two from"
        " opposite corners never meet: run into an edge to shorten a move, and you change lanes."
        " After 30 rounds without a hit, the larger share of hit points wins.\n"
        "Egg rules: every square that a chicken leaves or crosses gets an egg. Eggs stop"
        " moves, shots fly over them, and a shot also hits the next square. A turn with no step and"
        " no hit is idle: one is free, and each further one in a row costs 1 hit point. There is no"
        " round limit.\n"
        "Fuse rules are egg rules with long shots, in which the eggs joined to a chicken are its"
        " fuse. Shoot the chicken or its fuse, and it is hit and the whole fuse burns away. Eggs"
        " join side to side, whoever laid them, so standing beside your rival's trail makes it"
        " your fuse too. Your own shot never hurts you."
    ),
    "rules.public": (
        "On the public island, two cats hide in the long grass by the bridge. Animals leave"
        " footprints, and shiver (!) on a square right beside a cat: not one at its corner."
        " Where they pass calmly, the grass beside them is cut short.\n"
        "You may send one animal to each island, from a flag. The earlier its wave, the more an"
        " escape pays, and any other fate costs points."
    ),
    "rules.island": (
        "Farm animals walk across an island with two cats, towards the bridge on its right. Each"
        " has a start and a string of moves, one square a letter: U, D, L or R.\n"
        "All step together. An animal that steps on a cat is eaten, one that steps off the island"
        " drowns, and one that reaches the bridge escapes. One whose moves run out starves.\n"
        "Squares are row,column, counted from 0 at the top left."
    ),
    "rules.tournament": (
        "Each round pairs the entrants for a duel. A win or a bye is 1 point, and a draw is half."
        " Nobody is knocked out: a Swiss tournament pairs those with similar points, and in a"
        " round robin everybody meets everybody.\n"
        "If you do not come to your duel within a minute, you lose it and sit out until you come"
        " back. A late entrant to a Swiss gets half a point.\n"
        "{>tournament.buchholz} A round robin uses only S-B, and counts an absent rival as beaten."
    ),
    "rules.party": (
        "Each round one player keeps the cats, and secretly hides both: not on an animal, on the"
        " bridge or next to it. The others secretly give their animals a route to the bridge.\n"
        "Then all walk together. An escape scores for the animal, and each meal for the keeper."
        " The most points win; of two with as many, the one whose escapes were shorter.\n"
        "If the timer runs out on you, a stand-in plays and you score nothing. Next round, the"
        " others wait for you for only a third of the timer."
    ),
}
