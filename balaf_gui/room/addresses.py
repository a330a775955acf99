"""Where phones can reach this computer. The interfaces say so, and no host is contacted."""

from ipaddress import IPv4Address, IPv4Network

import ifaddr

EVERYWHERE = "0.0.0.0"
_VIRTUAL = (
    "docker", "br-", "veth", "virbr", "vmnet", "vbox", "virtualbox", "vmware", "hyper-v", "tun",
    "tap", "wg", "wireguard", "tailscale", "zt", "vpn", "ppp",
)  # fmt: skip
_SHARED = IPv4Network("100.64.0.0/10")
"""Carriers and some VPNs use these."""


def hosts_for(listening_on: str) -> list[str]:
    if listening_on not in (EVERYWHERE, "::", ""):
        return [f"[{listening_on}]" if ":" in listening_on else listening_on]
    found = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        is_virtual = any(part in name for part in _VIRTUAL)
        for each in adapter.ips:
            if isinstance(each.ip, str) and not (ip := IPv4Address(each.ip)).is_loopback:
                found.append(((ip.is_link_local, is_virtual, ip in _SHARED), each.ip))
    found.sort(key=lambda pair: pair[0])
    return [host for _, host in found] or ["127.0.0.1"]
