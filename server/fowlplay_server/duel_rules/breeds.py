"""The built-in breeds, and the keys under which a saved game names its breeds."""

from fowlplay_protocol.duel import DuelState
from fowlplay_server.duel_rules import defensive, offensive
from fowlplay_server.duel_rules.chicken import Chicken
from fowlplay_server.duel_rules.stand_in import Ask, stand_in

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
    """The built-in breeds by name, in the picker's order. Any other can be looked up by its key.

    `ask` runs the hooks of breeds that are known only from a state.
    """

    def __init__(self, ask: Ask | None = None) -> None:
        super().__init__(BUILT_IN)
        self.others: dict[str, type[Chicken]] = {}
        self._keys: dict[type[Chicken], str] = {}
        self._ask = ask

    def __missing__(self, key: str) -> type[Chicken]:
        if key not in self.others:
            raise ValueError(f"There is no breed called {key!r}.")
        return self.others[key]

    def key_of(self, breed: type[Chicken]) -> str:
        return self._keys.get(breed, breed.breed)

    def keep(self, breed: type[Chicken], key: str | None = None) -> str:
        key = self._keys[breed] = key or f"{breed.breed}#{len(self.others)}"
        self.others[key] = breed
        return key

    def key_in(self, state: DuelState, seat: int) -> str:
        """Returns the key of that seat's breed, or else of a stand-in with its numbers."""
        chicken, numbers = state.chickens[seat], state.numbers or ""
        assert chicken
        if chicken.traits is None:
            return chicken.breed
        for key, breed in self.others.items():
            if (breed.breed, breed.traits.get(numbers)) == (chicken.breed, chicken.traits):
                return key
        return self.keep(stand_in(chicken.breed, {numbers: chicken.traits}, self._ask))


known = Breeds()
"""Where saved games look their breeds up. Whoever can load users' breeds puts in a subclass."""
