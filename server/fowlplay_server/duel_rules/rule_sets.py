"""The named sets of rules. A released one never changes: a different rule gets a new name."""

from dataclasses import dataclass

from fowlplay_protocol.duel import Shot


@dataclass(frozen=True)
class RuleSet:
    description: str
    shot: Shot  # unless the room asks for the other
    quiet_turns: int | None  # turns in a row without a hit, after which hit points decide
    eggs: bool = False  # every square that a chicken leaves or crosses is blocked from then on
    idling: bool = False  # idle turns in a row cost a hit point each, after the first
    fuses: bool = False  # a shot at the eggs joined to a chicken hits it, and burns them away


RULE_SETS = {
    "classic": RuleSet(
        "Move, turn or fire. After 30 rounds without a hit, the healthier chicken wins.",
        shot="exact",
        quiet_turns=60,
    ),
    "eggs": RuleSet(
        "You leave a trail of eggs that nobody can cross. Keep moving or hitting, or lose health.",
        shot="lane",
        quiet_turns=None,
        eggs=True,
        idling=True,
    ),
    "fuse": RuleSet(
        "Your trail of eggs is a fuse. Shoot your rival's, and it burns back to them.",
        shot="lane",
        quiet_turns=None,
        eggs=True,
        idling=True,
        fuses=True,
    ),
}
