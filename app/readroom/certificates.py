"""A self-signed certificate, for trying HTTPS where no trusted one can be had."""

import ipaddress
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

VALID, RENEWED_AFTER = timedelta(days=390), timedelta(days=300)


def self_signed_certificate(folder: Path, host: str) -> Path:
    """A PEM file with the key too. It is kept, so that a browser's exception keeps working."""
    file = folder / f"self-signed-{host}.pem"
    if file.exists() and time.time() - file.stat().st_mtime < RENEWED_AFTER.total_seconds():
        return file
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=readroom")
    hosts = x509.SubjectAlternativeName(map(_general_name, {host, "localhost", "127.0.0.1"}))
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + VALID)
        .add_extension(hosts, critical=False)
        .sign(key, hashes.SHA256())
    )
    file.touch(mode=0o600)
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    file.write_bytes(certificate.public_bytes(Encoding.PEM) + secret)
    return file


def _general_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())
