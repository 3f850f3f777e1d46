"""`readroom serve` and `readroom demo`."""

import os
import ssl
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from readroom.cli.options import FacesPath
from readroom.errors import ReadroomError


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines connect.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="PORT", min=0, max=65535)] = 8000,
    cert: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Serve HTTPS with this PEM certificate."),
    ] = None,
    key: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Its private key.")
    ] = None,
    self_signed: Annotated[
        bool,
        typer.Option("--self-signed", help="Serve HTTPS with a certificate that browsers warn of."),
    ] = False,
) -> None:
    """Run the server. Its data is under READROOM_DATA_DIR."""
    from readroom import launching
    from readroom.certificates import self_signed_certificate
    from readroom.settings import load_settings

    if bool(cert) != bool(key) or (cert and self_signed):
        raise ReadroomError("For HTTPS, give both --cert and --key, or else --self-signed.")
    settings = load_settings()
    port = launching.usable_port(host, port)
    launching.check_start(settings)
    name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    if self_signed:
        public_name = urlsplit(settings.public_url or f"//{name}").hostname
        cert = key = self_signed_certificate(settings.data_dir, public_name or name)
    options = []
    if cert and key:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, password="")
        except ssl.SSLError as error:
            raise ReadroomError(
                f"{cert} and {key} are not a PEM certificate and its unencrypted key."
            ) from error
        options = ["--certfile", str(cert), "--keyfile", str(key)]
    os.environ["READROOM_LOCAL_URL"] = f"{'https' if cert else 'http'}://{name}:{port}"
    command = launching.gunicorn_command("readroom.serving:announced_app()", host, port, *options)
    os.execv(command[0], command)


def demo(
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="By default 8000, or any free port if that is taken."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the live page.")] = True,
    learners: Annotated[int, typer.Option(min=0, max=2000, help="Simulated classmates.")] = 24,
    faces: FacesPath = None,
) -> None:
    """Show a running lecture, on this machine only, and keep nothing."""
    from readroom.simulate.demo import run_demo

    run_demo(port, learners, faces, browser)
