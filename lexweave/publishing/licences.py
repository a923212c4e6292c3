"""The licences that a release can name, by their SPDX ids."""

from typing import NamedTuple


class Licence(NamedTuple):
    title: str
    url: str


_COMMONS = "https://creativecommons.org"
LICENCES = {
    "CC-BY-4.0": Licence("Creative Commons Attribution 4.0", f"{_COMMONS}/licenses/by/4.0/"),
    "CC-BY-SA-4.0": Licence("Creative Commons Attribution-ShareAlike 4.0", f"{_COMMONS}/licenses/by-sa/4.0/"),
    "CC-BY-NC-4.0": Licence("Creative Commons Attribution-NonCommercial 4.0", f"{_COMMONS}/licenses/by-nc/4.0/"),
    "CC0-1.0": Licence("Creative Commons Zero 1.0", f"{_COMMONS}/publicdomain/zero/1.0/"),
    "ODC-By-1.0": Licence("Open Data Commons Attribution 1.0", "https://opendatacommons.org/licenses/by/1-0/"),
    "ODbL-1.0": Licence("Open Data Commons Open Database 1.0", "https://opendatacommons.org/licenses/odbl/1-0/"),
}
