"""The catalogue of datasets, and of the data that has to be downloaded."""

from functools import partial

from balaf_gui.core.plug_ins import installed
from balaf_gui.core.spec import Catalogue
from balaf_gui.datasets import mnist, newsgroups, weather
from balaf_gui.datasets.arrays import Arrays
from balaf_gui.datasets.base import DatasetSpec
from balaf_gui.datasets.bundled import BreastCancer, Digits, Wine
from balaf_gui.datasets.custom import CustomDataset
from balaf_gui.datasets.deck import Deck
from balaf_gui.datasets.folder import UserFolder
from balaf_gui.datasets.fruit import Fruit
from balaf_gui.datasets.plane import Plane
from balaf_gui.datasets.shapes import ShapesGame
from balaf_gui.datasets.table import UserTable
from balaf_gui.datasets.tiny import Tiny
from balaf_gui.datasets.uniform_line import UniformLine

DATASETS: Catalogue[DatasetSpec] = Catalogue(
    Plane,
    UniformLine,
    Fruit,
    Deck,
    ShapesGame,
    Digits,
    Wine,
    BreastCancer,
    newsgroups.Newsgroups,
    mnist.Mnist,
    weather.Weather,
    UserTable,
    UserFolder,
    Arrays,
    Tiny,
    more=partial(installed, "balaf.datasets", CustomDataset),
)

DOWNLOADS = {
    download.name: download for download in (newsgroups.DOWNLOAD, mnist.DOWNLOAD, weather.DOWNLOAD)
}
