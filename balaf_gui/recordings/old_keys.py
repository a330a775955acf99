"""Finding the items of a recording of version 0.1 in data that may have changed since.

Its key is a hash of an item's content as it was spelt, with "-k" for the k-th copy in the file.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

from balaf_gui.core.identity import Identity


def find_old(identity: Identity, keys: Mapping[int, str]) -> dict[int, int]:
    """Return the row of each item. The file may have been sorted, which renumbers the copies."""
    found: dict[int, int] = {}
    for spellings in identity.old_contents():
        for contents in spellings:
            hashes = [hashlib.sha256(content).hexdigest()[:20] for content in contents]
            rows = range(len(hashes))
            by_id = sorted(rows, key=lambda row: identity.source(row).rjust(40))
            best = max((_match(keys, hashes, order) for order in (rows, by_id)), key=lambda m: m[0])
            found = best[1] | found
            if len(found) == len(keys):
                break
        if found:
            break
    return found


def _match(
    keys: Mapping[int, str], hashes: list[str], order: Iterable[int]
) -> tuple[int, dict[int, int]]:
    """Take the file to have had this order. The score counts the items that then come in turn."""
    places, copies = {}, Counter[str]()
    for place, row in enumerate(order):
        own = hashes[row]
        places[f"{own}-{copies[own]}" if copies[own] else own] = place, row
        copies[own] += 1
    found = {item: places[keys[item]] for item in sorted(keys) if keys[item] in places}
    score = sum(one < other for one, other in pairwise(found.values()))
    return score, {item: row for item, (_, row) in found.items()}
