"""Reads a server's database as another process would, with none of the server's own code."""

import zlib
from collections import defaultdict

import msgpack

_LATEST = """
    WITH latest AS (
        SELECT code, ifnull(j.seq, r.seq) AS seq, ifnull(j.saved, r.saved) AS saved FROM rooms r
        LEFT JOIN journal j
        ON j.id = (SELECT max(id) FROM journal WHERE room = r.id AND seq > r.seq)
    )
"""


def rows(db, query, *values):
    """Runs a query, which can use the table `latest`: each room's current code, seq and saved."""
    return db.execute(_LATEST * ("latest" in query) + query, values).fetchall()


def logged(db):
    """Returns, by room code, the seq inside each stored update, in order."""
    seqs = defaultdict(list)
    for code, _, data, is_bundle in db.execute(
        "SELECT code, last_seq, messages, true FROM bundles JOIN rooms ON rooms.id = room UNION ALL"
        " SELECT code, j.seq, message, false FROM journal j JOIN rooms ON rooms.id = room"
        " WHERE j.seq > rooms.seq ORDER BY 2"
    ):
        messages = msgpack.unpackb(zlib.decompress(data)) if is_bundle else [data]
        seqs[code] += [msgpack.unpackb(message)["seq"] for message in messages]
    return dict(seqs)
