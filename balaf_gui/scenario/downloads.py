"""All that can be downloaded is found here, by the name that `balaf fetch` takes."""

from balaf_gui.core.errors import BalafError, nearest
from balaf_gui.datasets import DOWNLOADS
from balaf_gui.datasets.download import Download
from balaf_gui.features.pretrained import hub

NAMES = (*DOWNLOADS, hub.EXTRA, hub.TEXT_ENCODER, hub.PICTURE_ENCODER)


def download_named(name: str) -> Download | hub.Extra | hub.HubModel:
    if name in DOWNLOADS:
        return DOWNLOADS[name]
    if name == hub.EXTRA:
        return hub.Extra()
    if hub.HUB_NAME.fullmatch(name):
        return hub.HubModel(name)
    raise BalafError(f'there is nothing to fetch by the name "{name}". {nearest(name, NAMES)}')
