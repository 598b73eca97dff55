"""The `fowlplay loadtest` command."""

import asyncio
import json
import math
import sys
from contextlib import nullcontext
from pathlib import Path

import click
from click.core import ParameterSource

from fowlplay_client.cli.client_options import ca_file_flag, json_flag
from fowlplay_client.library.invite import server_url
from fowlplay_client.plain.terminal import say


def _refuse_nan(context: click.Context, flag: click.Parameter, value: float) -> float:
    if math.isnan(value):  # which is inside every range
        raise click.BadParameter("nan is not a number of seconds.")
    return value


@click.command(context_settings={"show_default": True})
@click.option("--duels", type=click.IntRange(1, 10_000), default=100, metavar="N", help="At once.")
@click.option(
    "--seconds",
    type=click.FloatRange(0.1, 3600),
    default=10,
    callback=_refuse_nan,
    metavar="SECONDS",
    help="Of play, once all have connected.",
)
@click.option(
    "--pace",
    type=click.FloatRange(0, 60),
    default=1,
    callback=_refuse_nan,
    metavar="SECONDS",
    help="From one turn of a duel to its next. 0 answers at once.",
)
@click.option(
    "--spectators",
    type=click.IntRange(0, 10_000),
    default=0,
    metavar="N",
    help="In all, shared out among the duels.",
)
@click.option("--server", metavar="URL", help="A server of your own. FOWLPLAY_SERVER is ignored.")
@ca_file_flag
@json_flag
def loadtest(
    duels: int,
    seconds: float,
    pace: float,
    spectators: int,
    server: str | None,
    ca_file: Path | None,
    as_json: bool,
) -> None:
    """Play many duels at once, and report the latency.

    Without --server, it starts a throwaway server on this machine.
    """
    from fowlplay_client.loadtest.run import LoadTest
    from fowlplay_client.loadtest.stats import Plan
    from fowlplay_client.loadtest.summary import as_text, summarise
    from fowlplay_client.loadtest.system import raise_open_file_limit, throwaway_server

    root = click.get_current_context().find_root()
    if server is None and root.get_parameter_source("server") is ParameterSource.COMMANDLINE:
        server = root.params["server"]  # typed before the command's name
    named = None if server is None else server_url(server)

    plan = Plan(duels, spectators, seconds, pace)
    raise_open_file_limit(plan.connections)
    test = LoadTest(plan)
    with nullcontext(named) if named else throwaway_server(plan.connections) as url:
        try:
            asyncio.run(test.run(url, ca_file or root.params.get("ca_file")))
        except KeyboardInterrupt:
            test.stats.interrupted = True
        label = named or f"{url} (throwaway)"
        summary = summarise(label, plan, test.stats)
        say(json.dumps(summary) if as_json else as_text(summary))
    sys.exit(130 if test.stats.interrupted else 1 if test.stats.errors else 0)
