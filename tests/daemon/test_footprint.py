"""The daemon leaves out what it does not need, and can still reach a model over HTTPS."""

import http.server
import shutil
import ssl
import subprocess
import sys
import threading

import pytest

from tests.support.daemon import running
from tests.support.lessons import LINT, teach

REPORT_MODULES = """
import atexit, pathlib, sys
atexit.register(lambda: pathlib.Path.home().joinpath("modules").write_text(" ".join(sys.modules)))
"""

FETCH = """
from recalld.daemon import footprint
footprint.start_small()
import asyncio, hashlib, httpx, ssl, sys
async def fetch():
    async with httpx.AsyncClient(verify=ssl.create_default_context(cafile="cert.pem")) as client:
        return await client.get(sys.argv[1])
print(asyncio.run(fetch()).status_code, hashlib.sha256(b"abc").hexdigest()[:8])
"""


def test_learning_a_rule_loads_none_of_the_heavy_libraries(home):
    project = home.repository()
    teach(home, project, LINT)
    home.write(project / ".amp/stash/cart.md", "## Decisions\n- Prices are kept in cents.\n")
    with running(home, quick=False, prelude=REPORT_MODULES) as daemon:
        assert daemon.status()["counts"]["rules"]["hot"] == 1
        assert "cents" in str(daemon.call("brief", directory=str(project)))
    modules = set((home.path / "modules").read_text().split())
    assert modules & {"httpx", "jinja2", "pydantic", "rich", "typer", "zstandard"} == set()


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_https_and_hashing_still_work():
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
    name = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*make.split(), *name], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert.pem", "key.pem")
    with http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.handle_request, daemon=True).start()
        command = [sys.executable, "-c", FETCH, f"https://127.0.0.1:{server.server_port}/"]
        assert subprocess.check_output(command, text=True) == "200 ba7816bf\n"
