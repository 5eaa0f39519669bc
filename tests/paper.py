"""Print a page to PDF in Chromium, and read it back with Poppler."""

import io
import shutil
import subprocess
import unicodedata

import pytest
from bs4 import BeautifulSoup
from PIL import Image, ImageStat

MARGIN = 45  # points


def squeezed(text):
    """The text with no white space, so that it is the same wherever its lines break."""
    return "".join(unicodedata.normalize("NFKC", text).split())


class Printout:
    def __init__(self, page):
        if not shutil.which("pdftotext"):
            pytest.skip("Poppler's pdftotext is not on PATH")
        self.pdf = page.pdf(format="A4", print_background=True)
        above_the_number = ("-W", "600", "-H", "795")
        whole = self._poppler("pdftotext", "-raw", *above_the_number, "-", "-").decode()
        self.sheets = list(map(squeezed, whole.split("\f")[:-1]))
        self.text = "".join(self.sheets)

    def _poppler(self, *command):
        return subprocess.run(command, input=self.pdf, capture_output=True, check=True).stdout

    def __contains__(self, text):
        return squeezed(text) in self.text

    def words_in_the_margins(self):
        placed = BeautifulSoup(self._poppler("pdftotext", "-bbox", "-", "-"), "html.parser")
        return [
            word.text
            for sheet in placed.find_all("page")
            for word in sheet.find_all("word")
            if float(word["xmin"]) < MARGIN - 2
            or float(word["xmax"]) > float(sheet["width"]) - MARGIN + 2
        ]

    def darkest_sheet(self):
        """Its mean brightness, from 0 for black to 255 for white."""
        pictures = io.BytesIO(self._poppler("pdftoppm", "-gray", "-r", "10", "-"))
        means = []
        for _ in self.sheets:  # the pictures come one after another
            start = pictures.tell()
            picture = Image.open(io.BytesIO(pictures.read()))
            pictures.seek(start + picture.tile[0].offset + picture.width * picture.height)
            means.append(ImageStat.Stat(picture).mean[0])
        return min(means)
