"""Makes the bundled font from Liberation Sans 2: `python3 subset.py FOLDER_OF_ITS_TTF_FILES`."""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

FAMILY = "Statechart Sans"
# Latin, Greek, Cyrillic, punctuation, the euro, arrows and mathematical signs.
CHARACTERS = "20-7e,a0-17f,218-21b,370-3ff,400-45f,490-491,1ea0-1ef9,2010-2026,20ac,2190-2265"


def make(source: Path, style: str) -> None:
    """Writes one style beside this script, under a new name as the licence asks."""
    font = TTFont(source / f"LiberationSans-{style}.ttf", recalcTimestamp=False)
    options = subset.Options(hinting=False, layout_features=[], name_IDs=[0, 1, 2, 4, 6, 13, 14])
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(CHARACTERS))
    subsetter.subset(font)
    stem = f"{FAMILY.replace(' ', '')}-{style}"
    names = {1: FAMILY, 4: f"{FAMILY} {style}", 6: stem}
    for record in font["name"].names:
        record.string = names.get(record.nameID, record.string)
    font.save(Path(__file__).with_name(f"{stem}.ttf"))


if __name__ == "__main__":
    for each in ("Regular", "Bold"):
        make(Path(sys.argv[1]), each)
