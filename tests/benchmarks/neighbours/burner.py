"""A breed whose hooks burn nearly all their fuel, for the case `burning-breed`."""

from fowlplay_server.duel import Chicken

LOOPS = 124000  # about nine tenths of a hook's fuel


class Burner(Chicken):
    breed = "burner"
    description = "Thinks long about every hit."

    def damage_to(self, enemy):
        return burn(1)

    def absorbs(self, damage):
        return burn(0)

    def status(self):
        return burn(())


def burn(answer):
    for _ in range(LOOPS):
        pass
    return answer
