"""A stand-in for `cloudflared tunnel --url`, with Caddy in the place of Cloudflare's TLS edge.

It follows cloudflared's `cmd/cloudflared/tunnel` and `metrics`: it logs to stderr, with other links
before its own; it has a new name in each run, which it logs before it is connected; `/ready` is 503
until then; `/quicktunnel` is text/plain and has no scheme; and SIGTERM begins 30 s of grace. As
Cloudflare's docs say, the visitor's address is appended to any X-Forwarded-For that they sent.

Its first argument is a folder. It leaves its `pid` and its authority there, and a file named
`offline` or `blocked` makes it fail as cloudflared does with no network, or with port 7844 shut.
"""

import argparse
import json
import os
import signal
import socket
import ssl
import subprocess
import sys
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

EDGE = """{{
    admin off
    skip_install_trust
    auto_https disable_redirects
    storage file_system {folder}
}}
{name} {{
    bind 127.0.0.1
    reverse_proxy {origin} {{
        trusted_proxies 0.0.0.0/0
        header_up Cf-Connecting-Ip {{remote_host}}
    }}
}}
"""


def log(level, line):
    print(time.strftime("%Y-%m-%dT%H:%M:%SZ"), level, line, file=sys.stderr, flush=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("command", choices=["tunnel"])
    parser.add_argument("--no-autoupdate", action="store_true", required=True)
    parser.add_argument("--protocol", choices=["auto", "quic", "http2"])
    parser.add_argument("--config", type=argparse.FileType())
    parser.add_argument("--url", required=True)
    parser.add_argument("--metrics", required=True)
    flags = parser.parse_args()
    folder = flags.folder
    (folder / "pid").write_text(str(os.getpid()))

    log("INF", "Subject to the terms at https://www.cloudflare.com/website-terms/")
    log("INF", "Requesting new quick Tunnel on trycloudflare.com...")
    if (folder / "offline").exists():
        sys.exit('failed to request quick Tunnel: Post "https://api.example/tunnel": no such host')
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log("INF", f"|  https://{(name := f'localhost:{port}')}  |")

    if (folder / "blocked").exists():
        log("ERR", 'Failed to dial a quic connection error="timeout: no recent network activity"')
    else:
        (folder / "Caddyfile").write_text(EDGE.format(folder=folder, name=name, origin=flags.url))
        edge = ["setpriv", "--pdeathsig", "KILL", "caddy", "run"]
        env = os.environ | {"XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
        subprocess.Popen(edge, cwd=folder, env=env, stderr=subprocess.DEVNULL)

    has_connected = False

    def is_up():
        nonlocal has_connected
        has_connected = has_connected or is_connected(folder, port)
        return has_connected and not (folder / "offline").exists()

    class Metrics(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = 200, {"hostname": name}
            if self.path == "/ready":
                status = 200 if is_up() else 503
                body = {"status": status, "readyConnections": int(status == 200)}
            self.send_response(status)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    signal.signal(signal.SIGTERM, lambda *_: signal.alarm(30))
    host, _, metrics_port = flags.metrics.rpartition(":")
    HTTPServer((host, int(metrics_port)), Metrics).serve_forever()


def is_connected(folder, port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1) as plain:
        trust = ssl.create_default_context(cafile=authority(folder))
        trust.wrap_socket(plain, server_hostname="localhost").close()
        return True
    return False


def authority(folder):
    """Returns the certificate of the local authority of a Caddy that keeps its data there."""
    return folder / "pki/authorities/local/root.crt"


if __name__ == "__main__":
    main()
