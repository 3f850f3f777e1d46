"""A course's permanent link, and whether learners elsewhere could use it."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

import segno

PRIVATE_SUFFIXES = (".local", ".lan", ".internal", ".home.arpa")


def qr_code(url: str) -> str:
    return segno.make_qr(url, error="L").svg_data_uri(scale=5, light="white")


@dataclass(frozen=True)
class JoinLink:
    base_url: str
    code: str

    @property
    def spoken_code(self) -> str:
        return f"{self.code[:4]}-{self.code[4:]}"

    @property
    def url(self) -> str:
        return f"{self.base_url}/j/{self.code}"

    @property
    def qr_code(self) -> str:
        return qr_code(self.url)

    @property
    def warning(self) -> str | None:
        parts = urlsplit(self.base_url)
        host = parts.hostname or ""
        try:
            address = ipaddress.ip_address(host)
            is_own = address.is_loopback or address.is_unspecified
            is_private = not address.is_global
        except ValueError:
            is_own = host.rpartition(".")[2] == "localhost"
            is_private = "." not in host or host.endswith(PRIVATE_SUFFIXES)
        if is_own:
            return "This link works only on this computer, so remote learners cannot use it."
        if parts.scheme != "https":
            return "This link is not HTTPS, so learners' browsers will not allow the camera."
        if is_private:
            return "This link works only inside your network, so remote learners cannot use it."
        return None
