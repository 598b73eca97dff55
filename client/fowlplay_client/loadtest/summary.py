"""A load test's result, as figures and as text."""

from dataclasses import dataclass

from fowlplay_client.loadtest.player import NO_DESCRIPTORS
from fowlplay_client.loadtest.tally import Plan, Tally

_FLAT_OUT = 0.85  # of one core
_LATE_MS = 20  # more than the coarsest system's timer explains
_LIFTED = ("_per_second", "_per_minute", "_per_address", "_per_connection")


@dataclass
class Summary:
    """Its fields are the keys of `--json`."""

    server: str
    duels: int
    connections: int
    seconds: float
    interrupted: bool
    turns: int
    turns_per_second: float
    duels_finished: int
    latency_ms: dict[str, float] | None
    spectator_latency_ms: dict[str, float] | None
    generator_cpu: float
    errors: dict[str, int]
    warnings: list[str]

    def __str__(self) -> str:
        errors = [f"{count:,} {cause}" for cause, count in self.errors.items()]
        rows = [
            ("Server", self.server),
            ("Load", f"{self.duels:,} duels at once, on {self.connections:,} connections"),
            ("Time", f"{self.seconds:.1f} s{', interrupted' if self.interrupted else ''}"),
            ("Turns", f"{self.turns:,}, or {self.turns_per_second:,.1f} a second"),
            ("Duels finished", f"{self.duels_finished:,}"),
            ("Action to update", _spread(self.latency_ms)),
            ("  for spectators", _spread(self.spectator_latency_ms)),
            ("Generator's CPU", f"{self.generator_cpu:.0%} of a core"),
            ("Errors", ", ".join(errors) or "none"),
        ]
        table = "\n".join(f"{name:18}{value}" for name, value in rows if value)
        return "\n\n".join([table, *self.warnings])


def summarise(server: str, plan: Plan, tally: Tally, interrupted: bool) -> Summary:
    seconds = tally.seconds or 1
    return Summary(
        server=server,
        duels=plan.duels,
        connections=tally.connections,
        seconds=round(tally.seconds, 2),
        interrupted=interrupted,
        turns=tally.turns,
        turns_per_second=round(tally.turns / seconds, 1),
        duels_finished=tally.finished,
        latency_ms=tally.to_rival.in_ms(),
        spectator_latency_ms=tally.to_spectator.in_ms(),
        generator_cpu=round(tally.cpu_seconds / seconds, 2) if tally.turns else 0,
        errors=dict(tally.errors.most_common()),
        warnings=_about_the_server(plan, tally) + _about_the_generator(tally),
    )


def _about_the_server(plan: Plan, tally: Tally) -> list[str]:
    warnings = []
    if limits := sorted(tally.limits):
        flags = {
            "--no-limits" if limit.endswith(_LIFTED) else f"a higher --{limit.replace('_', '-')}"
            for limit in limits
        }
        warnings.append(
            f"The test met the server's limits ({', '.join(limits)}), so it does not show what "
            f"the server can bear. Start the server with {' and '.join(sorted(flags))}."
        )
    if tally.given_up:
        warnings.append(f"Errors stopped {tally.given_up:,} of the {plan.duels:,} duels.")
    elif plan.pace and not tally.errors:
        asked = plan.duels * (tally.seconds // plan.pace)
        if tally.turns < 0.9 * asked:
            warnings.append(
                f"The pace of {plan.duels / plan.pace:,.1f} turns a second was not kept."
            )
    if tally.left_running:
        warnings.append(
            f"{tally.left_running:,} of the duels could not be ended. "
            "The server calls them off when their deadlines pass."
        )
    return warnings


def _about_the_generator(tally: Tally) -> list[str]:
    warnings = []
    if NO_DESCRIPTORS in tally.errors:
        warnings.append("The generator ran out of file descriptors. Raise ulimit -n.")
    late = tally.lateness.in_ms()
    if tally.turns and tally.cpu_seconds > _FLAT_OUT * tally.seconds:
        how = "it used all of its core"
    elif late and late["p90"] > _LATE_MS:
        how = f"its own timers ran {late['p90']:.0f} ms late"
    else:
        return warnings
    return [
        *warnings,
        f"The generator was the bottleneck: {how}, so the server may be faster than this shows. "
        "Run several smaller ones, on other cores or machines.",
    ]


def _spread(delays: dict[str, float] | None) -> str:
    return ", ".join(f"{name} {ms:,.1f} ms" for name, ms in (delays or {}).items())
