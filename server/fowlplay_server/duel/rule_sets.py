"""The named sets of rules. A released one never changes: a different rule gets a new name."""

from dataclasses import dataclass

from fowlplay_protocol.duel import Shot


@dataclass(frozen=True)
class RuleSet:
    description: str
    shot: Shot  # unless the room asks for the other
    quiet_turns: int | None  # turns in a row without a hit, after which hit points decide


RULE_SETS = {
    "classic": RuleSet(
        "Move, turn or fire. After 30 rounds without a hit, the healthier chicken wins.",
        shot="exact",
        quiet_turns=60,
    ),
}
