"""The breeds that players can pick, by their names on the wire, in the picker's order."""

from fowlplay_server.duel import defensive, offensive
from fowlplay_server.duel.chicken import Chicken

BREEDS: dict[str, type[Chicken]] = {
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
