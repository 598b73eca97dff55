"""Turns a load test's counts into its summary, as figures and as text."""

from collections.abc import Iterator
from typing import Any

from fowlplay_client.loadtest.player import NO_DESCRIPTORS
from fowlplay_client.loadtest.stats import Plan, Stats

_SATURATED_CPU = 0.85  # of one core
_LATE_MS = 20  # more than the coarsest system's timer explains
_LIFTED_BY_NO_LIMITS = ("_per_second", "_per_minute", "_per_address", "_per_connection")


def summarise(server: str, plan: Plan, stats: Stats) -> dict[str, Any]:
    """Returns the summary as `--json` prints it."""
    seconds = stats.seconds or 1
    return {
        "server": server,
        "duels": plan.duels,
        "connections": stats.connections,
        "seconds": round(stats.seconds, 2),
        "interrupted": stats.interrupted,
        "turns": stats.turns,
        "turns_per_second": round(stats.turns / seconds, 1),
        "duels_finished": stats.finished,
        "latency_ms": stats.latency.percentiles_ms(),
        "spectator_latency_ms": stats.spectator_latency.percentiles_ms(),
        "generator_cpu": round(stats.cpu_seconds / seconds, 2) if stats.turns else 0,
        "errors": dict(stats.errors.most_common()),
        "warnings": [*_server_warnings(plan, stats), *_generator_warnings(stats)],
    }


def as_text(summary: dict[str, Any]) -> str:
    rows = {
        "Server": summary["server"],
        "Load": "{duels:,} duels at once, on {connections:,} connections".format_map(summary),
        "Time": f"{summary['seconds']:.1f} s{', interrupted' if summary['interrupted'] else ''}",
        "Turns": "{turns:,}, or {turns_per_second:,.1f} a second".format_map(summary),
        "Duels finished": f"{summary['duels_finished']:,}",
        "Action to update": _format_percentiles(summary["latency_ms"]),
        "  for spectators": _format_percentiles(summary["spectator_latency_ms"]),
        "Generator's CPU": f"{summary['generator_cpu']:.0%} of a core",
        "Errors": ", ".join(f"{n:,} {cause}" for cause, n in summary["errors"].items()) or "none",
    }
    figures = "\n".join(f"{name:18}{value}" for name, value in rows.items() if value)
    return "\n\n".join([figures, *summary["warnings"]])


def _server_warnings(plan: Plan, stats: Stats) -> Iterator[str]:
    if limits := sorted(stats.limits):
        flags = {
            "--no-limits"
            if limit.endswith(_LIFTED_BY_NO_LIMITS)
            else f"a higher --{limit.replace('_', '-')}"
            for limit in limits
        }
        yield (
            f"The test met the server's limits ({', '.join(limits)}), so it does not show what "
            f"the server can bear. Start the server with {' and '.join(sorted(flags))}."
        )
    if stats.stopped_pairs:
        yield f"Errors stopped {stats.stopped_pairs:,} of the {plan.duels:,} duels."
    elif plan.pace and not stats.errors:
        asked = plan.duels * (stats.seconds // plan.pace)
        if stats.turns < 0.9 * asked:
            yield f"The pace of {plan.duels / plan.pace:,.1f} turns a second was not kept."
    if stats.left_running:
        yield (
            f"{stats.left_running:,} of the duels could not be ended. "
            "The server calls them off when their deadlines pass."
        )


def _generator_warnings(stats: Stats) -> Iterator[str]:
    if NO_DESCRIPTORS in stats.errors:
        yield "The generator ran out of file descriptors. Raise ulimit -n."
    late = stats.timer_lag.percentiles_ms()
    if stats.turns and stats.cpu_seconds > _SATURATED_CPU * stats.seconds:
        how = "it used all of its core"
    elif late and late["p90"] > _LATE_MS:
        how = f"its own timers ran {late['p90']:.0f} ms late"
    else:
        return
    yield (
        f"The generator was the bottleneck: {how}, so the server may be faster than this shows. "
        "Run several smaller ones, on other cores or machines."
    )


def _format_percentiles(delays: dict[str, float] | None) -> str:
    return ", ".join(f"{name} {ms:,.1f} ms" for name, ms in (delays or {}).items())
