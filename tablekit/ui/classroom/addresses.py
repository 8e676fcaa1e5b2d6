"""Where a class listens, at which address phones find it, and who can reach it, in plain words."""

from __future__ import annotations

import errno
import re
import socket
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import ifaddr
from tornado.netutil import bind_sockets

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
BACKLOG = 1500
PORTS_OVERLAP = sys.platform != "linux"
"""On macOS and Windows, one program can take a port of 127.0.0.1 while another has that port of 0.0.0.0."""
VIRTUAL = re.compile(r"^(u?tun|tap|wg|ppp|br-|bridge)|vpn|docker|veth|virbr|virtual|vbox|vmnet|vmware|tailscale", re.I)
"""The names of adapters that seldom lead to the classroom's phones."""
ADVICE = (
    "The class must be open to the network, the phones must be on that network, and this computer's firewall must let "
    "Python in. Campus Wi-Fi often keeps devices apart. Then put this computer and the phones on one hotspot, or run a "
    "tunnel or proxy to this port and give its address (public_url=, or --public-url)."
)


class OwnAddress(NamedTuple):
    """One of this computer's addresses, and the name of its network adapter."""

    ip: str
    adapter: str


def own_addresses() -> tuple[OwnAddress, ...]:
    """This computer's IPv4 addresses on its networks, the likeliest to reach the classroom first."""
    found = [
        OwnAddress(address.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if isinstance(address.ip, str)
    ]
    usable = [own for own in found if not (ip_address(own.ip).is_loopback or ip_address(own.ip).is_link_local)]
    return tuple(sorted(usable, key=lambda own: (bool(VIRTUAL.search(own.adapter)), not ip_address(own.ip).is_private)))


@dataclass(frozen=True)
class Endpoint:
    """The address and port that a class listens on, and how its students are told to reach it."""

    ip: str
    port: int
    public_url: str | None = None
    fixed: bool = False
    """Whether the teacher gave the `ip`. If not, the panel offers to open the class to the network."""
    choices: tuple[OwnAddress, ...] = ()
    """While it listens on every network, the addresses that it has there."""
    chosen: str = ""

    def refreshed(self) -> Endpoint:
        """The same, with this computer's addresses looked up again: it may have moved to a hotspot."""
        return replace(self, choices=own_addresses() if ip_address(self.ip).is_unspecified else ())

    @property
    def shut(self) -> bool:
        """Can only this computer reach the class?"""
        return ip_address(self.ip).is_loopback and not self.public_url

    @property
    def shown_ip(self) -> str:
        listed = [own.ip for own in self.choices]
        return self.chosen if self.chosen in listed else next(iter(listed), self._local_ip)

    @property
    def url(self) -> str:
        """The address for students."""
        return self.public_url or self._url_at(self.shown_ip)

    @property
    def local_url(self) -> str:
        """The address for a browser on this computer, which stays the same when its network changes."""
        return self._url_at(self._local_ip)

    @property
    def reach(self) -> str:
        """Who can reach the class, in a sentence or two."""
        address = ip_address(self.ip)
        if self.shut:
            return "Only this computer can reach this address: phones can't."
        if address.is_loopback:
            reach = f"It listens only on this computer ({self.ip})."
        elif address.is_unspecified and not self.choices:
            reach = "No network was found, so phones can't reach this computer. Join the Wi-Fi or a hotspot."
        else:
            networks = "any network that this computer is on" if address.is_unspecified else f"the network of {self.ip}"
            reach = f"Anyone on {networks} can open this page; joining takes the room code. It is not encrypted."
        if self.public_url:
            return f"Anyone who can reach {self.public_url} can open this page; joining takes the room code. {reach}"
        return reach

    def serves(self, url: str) -> bool:
        """Does a phone that joined at this address still find the class? An early journal has only the port."""
        parts = urlsplit(url)
        if url == self.public_url:
            return True
        if parts.port != self.port:
            return False
        if not parts.hostname:
            return self.fixed or not self.shut
        return parts.hostname in (self._local_ip, *(own.ip for own in self.choices))

    @property
    def _local_ip(self) -> str:
        return {EVERYWHERE: LOOPBACK, "::": "::1"}.get(self.ip, self.ip)

    def _url_at(self, ip: str) -> str:
        return f"http://[{ip}]:{self.port}/" if ":" in ip else f"http://{ip}:{self.port}/"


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


def listen(ip: str, ports: Iterable[int]) -> list[socket.socket]:
    """Listen at the first port that is free. Windows refuses one that is reserved as if we had no right to it."""
    for port in ports:
        try:
            if PORTS_OVERLAP and port:
                for other in {LOOPBACK, EVERYWHERE} - {ip}:
                    _try_binding(other, port)
            return bind_sockets(port, ip, backlog=BACKLOG)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise OSError(f"can't listen on {ip}, port {port}: {error.strerror}") from None
    raise OSError(f"port {port} is in use or reserved: close the class or program that has it, or give another port")


def _try_binding(ip: str, port: int) -> None:
    """Raise if a program has this very address. Nothing listens, so nothing can connect."""
    with socket.socket() as probe:
        if sys.platform != "win32":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # A closed class's connections linger.
        probe.bind((ip, port))
