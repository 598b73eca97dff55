"""`SandboxedBot`, a bot that plays one duel from inside a sandbox."""

from fowlplay_protocol.duel import DuelState, TurnAction
from fowlplay_protocol.programs import Crashed, Fault, Program
from fowlplay_sandbox.breed import RivalBreed, SandboxedBreed
from fowlplay_sandbox.sandbox import FUEL_A_SECOND, Sandbox

TURN_FUEL = FUEL_A_SECOND  # and as much for loading
MEMORY = 64 << 20
_RIVAL_FUEL = FUEL_A_SECOND // 2  # a turn, after which it looks ahead by its rival's numbers alone


class SandboxedBot:
    """Its variables last for the duel, and the same seed gives the same play.

    It looks ahead with a sandbox of its rival's breed that nobody else uses, so it can neither read
    that code nor upset it.
    """

    def __init__(
        self,
        program: Program,
        seed: str,
        rival_breed: Program | None = None,
        own_breed: Program | None = None,
    ) -> None:
        self._program, self._seed, self._own_breed = program, seed, own_breed
        self._rival = rival_breed and SandboxedBreed(rival_breed)
        self._sandbox: Sandbox | None = None

    def load(self) -> None:
        """Runs its file, which `choose` does too if need be. Raises `Crashed`."""
        program, breed = self._program, self._own_breed
        files = (breed.files if breed else {}) | program.files
        is_apart = breed and files[breed.main] == breed.files[breed.main]
        self._sandbox = Sandbox(files, self._seed, MEMORY)
        request = "load_bot", program.main, breed.main if breed and is_apart else None
        self._sandbox.load(request, TURN_FUEL, type(None))

    def choose(self, state: DuelState) -> TurnAction:
        """Returns one of `state.legal`, or raises `Crashed`."""
        if self._sandbox is None:
            self.load()
        assert self._sandbox
        if self._rival:
            self._sandbox.ask_rival = RivalBreed(self._rival, _RIVAL_FUEL).answer
        choice = self._sandbox.request(("choose", state), TURN_FUEL, int)
        if not 0 <= choice < len(state.legal):
            raise Crashed(Fault("It chose no legal action."))
        return state.legal[choice]

    def take_output(self) -> str:
        """Returns what it has printed since this was last called."""
        return self._sandbox.take_printed() if self._sandbox else ""
