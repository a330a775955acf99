"""Where phones can reach this computer. The interfaces say so, and no host is contacted."""

from ipaddress import IPv4Address, IPv4Network

import ifaddr

EVERYWHERE = "0.0.0.0"
_VIRTUAL = (
    "docker", "br-", "veth", "virbr", "vmnet", "vbox", "virtualbox", "vmware", "hyper-v", "tun",
    "tap", "wg", "wireguard", "tailscale", "zt", "vpn", "ppp", "virtual", "anyconnect", "pangp",
    "fortinet", "juniper", "zscaler", "ipsec", "gpd",
)  # fmt: skip
_SHARED = IPv4Network("100.64.0.0/10")
"""Carriers and some VPNs use these."""


def hosts_for(listening_on: str) -> list[str]:
    if listening_on not in (EVERYWHERE, "::", ""):
        return [f"[{listening_on}]" if ":" in listening_on else listening_on]
    return list(networks())


def networks() -> dict[str, str]:
    """Return each address with its adapter's name. VPNs and virtual machines come late."""
    found = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        is_virtual = any(part in name for part in _VIRTUAL)
        for each in adapter.ips:
            if isinstance(each.ip, str) and not (ip := IPv4Address(each.ip)).is_loopback:
                found.append(
                    ((ip.is_link_local, is_virtual, ip in _SHARED), each.ip, adapter.nice_name)
                )
    found.sort(key=lambda entry: entry[0])
    return {host: name for _, host, name in found} or {"127.0.0.1": "this computer only"}
