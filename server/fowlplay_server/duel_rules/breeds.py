"""The built-in breeds, and the keys under which a saved game names its breeds."""

from fowlplay_server.duel_rules import defensive, offensive
from fowlplay_server.duel_rules.chicken import Chicken

BUILT_IN: dict[str, type[Chicken]] = {
    chicken.breed: chicken
    for chicken in (
        Chicken,
        offensive.FriedChicken,
        offensive.BuffaloChicken,
        offensive.KungPaoChicken,
        offensive.RocketChicken,
        defensive.RubberChicken,
        defensive.FrozenChicken,
        defensive.SpringChicken,
        defensive.WeathercockChicken,
    )
}


class Breeds(dict[str, type[Chicken]]):
    """Breeds by name, in the picker's order."""

    def key_of(self, breed: type[Chicken]) -> str:
        return breed.breed

    def find(self, name_or_key: str) -> type[Chicken]:
        if name_or_key not in self:
            raise ValueError(f"There is no breed called {name_or_key!r}.")
        return self[name_or_key]


known = Breeds(BUILT_IN)
"""Where saved games look their breeds up. Whoever can load users' breeds puts in a subclass."""
