"""Where a class is reached, and who can reach it, in plain words."""

from __future__ import annotations

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
ADVICE = (
    'The class must be open to the network (ip="0.0.0.0", or --ip 0.0.0.0), the phones must be on that network, and '
    "this computer's firewall must let Python in. Campus Wi-Fi often keeps devices apart. Then put this computer and "
    "the phones on one hotspot and host again, or run a tunnel or proxy to this port and give its address "
    "(public_url=, or --public-url)."
)


def checked_ip(ip: str) -> str:
    try:
        return str(ip_address(LOOPBACK if ip == "localhost" else str(ip)))
    except ValueError:
        raise ValueError(f"ip must be {LOOPBACK}, {EVERYWHERE} or an address of this computer, not {ip!r}") from None


def checked_url(url: str) -> str:
    parts = urlsplit(str(url))
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise ValueError(f"the public address must be like https://class.example.org, not {url!r}")
    return parts.geturl().rstrip("/") + "/"


def own_address() -> str | None:
    """This computer's address on its network. Connecting a datagram socket picks the route, and sends nothing."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))  # an address kept for examples
            return str(probe.getsockname()[0])
    except OSError:
        return None


def locate(ip: str, port: int, public_url: str | None = None) -> tuple[str, str]:
    """The address on this computer or its network, and a sentence on who can reach the class."""
    address = ip_address(ip)
    shown = own_address() if address.is_unspecified else ip
    if address.is_loopback:
        reach = (
            f"It listens only on this computer ({ip})."
            if public_url
            else "Only this computer can reach this address: phones can't."
        )
    else:
        networks = "any network that this computer is on" if address.is_unspecified else f"the network of {ip}"
        reach = f"Anyone on {networks} can open this page; joining takes the room code. It is not encrypted."
        reach += "" if shown else " This computer's address was not found: give it as the ip."
    if public_url:
        reach = f"Anyone who can reach {public_url} can open this page; joining takes the room code. {reach}"
    host = f"[{shown}]" if shown and ":" in shown else shown or LOOPBACK
    return f"http://{host}:{port}/", reach
