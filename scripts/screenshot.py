#!/usr/bin/env python3
"""Picture any pane of the real explorer. Without arguments, make the README's picture, docs/explorer.svg.

scripts/screenshot.py capacity.png --pane capacity --size 80x24 --theme light --set model=interval
scripts/screenshot.py sheet.png --pane interval epsilon --view all --size 80x24 140x40 --theme dark light

Several pictures share one sheet, unless their name tells them apart: {pane}-{view}-{size}-{theme}.png
"""

import argparse
import asyncio
import re
from itertools import product
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.style import Style
from textual.pilot import Pilot

from vcexplore.tui import themes
from vcexplore.tui.app import Explorer
from vcexplore.tui.idle import drawn, settled
from vcexplore.tui.internals import lines_of
from vcexplore.tui.pages import PANES

README_PICTURE = Path(__file__).resolve().parents[1] / "docs" / "explorer.svg"
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
FONT_SIZE, CELL_WIDTH, CELL_HEIGHT = 15, 9, 18
THEMES = {"dark": themes.DARK.name, "light": themes.LIGHT.name}
SHEET_WIDTH, SHEET_GAP = 2600, 12
#: The column and row of each of a Braille character's dots, by its bit.
DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))


def save_svg(app: Explorer, path: Path) -> None:
    # Viewers block a picture's web fonts, so the links to them are dead weight.
    picture = re.sub(r"\s*@font-face \{.*?\}", "", app.export_screenshot(simplify=True), flags=re.DOTALL)
    path.write_text(picture, encoding="utf-8")


def save_text(app: Explorer, path: Path) -> None:
    path.write_text("".join(f"{line.text}\n" for line in lines_of(app.screen)), encoding="utf-8")


def save_png(app: Explorer, path: Path) -> None:
    draw_screen(app).save(path)


def draw_screen(app: Explorer) -> Image.Image:
    """Return the screen as an image, drawn cell by cell as a terminal does."""
    picture = Image.new("RGB", (app.size.width * CELL_WIDTH, app.size.height * CELL_HEIGHT))
    pen = ImageDraw.Draw(picture)
    plain, bold = (ImageFont.truetype(FONTS / f"DejaVuSansMono{end}.ttf", FONT_SIZE) for end in ("", "-Bold"))
    for row, line in enumerate(lines_of(app.screen)):
        left, top = 0, row * CELL_HEIGHT
        for text, style, _ in line:
            style = style or Style()
            ink = style.color.get_truecolor().hex if style.color else "white"
            paper = style.bgcolor.get_truecolor().hex if style.bgcolor else "black"
            if style.reverse:
                ink, paper = paper, ink
            right, bottom = left + cell_len(text) * CELL_WIDTH, top + CELL_HEIGHT - 1
            pen.rectangle((left, top, right, bottom), paper)
            if style.underline:
                pen.line((left, bottom, right, bottom), ink)
            for character in text:
                _draw_character(pen, character, left, top, ink, bold if style.bold else plain)
                left += cell_len(character) * CELL_WIDTH
    return picture


def _draw_character(
    pen: ImageDraw.ImageDraw, character: str, left: int, top: int, ink: str, font: ImageFont.FreeTypeFont
) -> None:
    if "⠀" <= character <= "⣿":  # the font has no Braille
        for bit, (column, row) in enumerate(DOTS):
            if ord(character) >> bit & 1:
                x, y = left + 1 + 4 * column, top + 1 + round(4.5 * row)
                pen.rectangle((x, y, x + 1, y + 1), ink)
    elif "█" <= character <= "▏":  # the font's blocks leave gaps between the rows
        eighths = 8 - (ord(character) - ord("█"))
        pen.rectangle((left, top, left + max(1, CELL_WIDTH * eighths // 8) - 1, top + CELL_HEIGHT - 1), ink)
    else:
        pen.text((left, top), character, ink, font)


SAVERS = {".svg": save_svg, ".png": save_png, ".txt": save_text}


def save_sheet(images: list[Image.Image], path: Path) -> None:
    """Save the images in rows, on one sheet."""
    corners, left, top, bottom, right = [], 0, 0, 0, 0
    for image in images:
        if left and left + image.width > SHEET_WIDTH:
            left, top = 0, bottom + SHEET_GAP
        corners.append((left, top))
        right, bottom = max(right, left + image.width), max(bottom, top + image.height)
        left += image.width + SHEET_GAP
    sheet = Image.new("RGB", (right, bottom), "grey")
    for image, corner in zip(images, corners, strict=True):
        sheet.paste(image, corner)
    sheet.save(path)


async def press_keys(app: Explorer, pilot: Pilot[None], given: argparse.Namespace) -> None:
    wait = settled if given.wait is None else drawn
    await wait(app)
    for key in given.press:
        await pilot.press(key)
        await wait(app)
    await asyncio.sleep(given.wait or 0)
    await wait(app)


async def take_pictures(given: argparse.Namespace) -> None:
    on_one_sheet = given.out.suffix == ".png" and "{" not in given.out.name
    images = []
    for size, theme, pane in product(given.size, given.theme, PANES if given.pane == ["all"] else given.pane):
        app = Explorer(values=dict(setting.split("=", 1) for setting in given.set), pane=pane)
        app.theme = THEMES.get(theme, theme)
        width, height = map(int, size.split("x"))
        async with app.run_test(size=(width, height)) as pilot:
            await settled(app)
            assert app.pane is not None
            views = list(app.pane.views.views) if given.view == ["all"] else given.view or [None]
            await app.show(pane, view=views[0])
            await press_keys(app, pilot, given)
            for index, view in enumerate(views):
                if index and view:
                    app.pane.views.select(view)
                    await (settled(app) if given.wait is None else drawn(app))
                if on_one_sheet:
                    images.append(draw_screen(app))
                else:
                    name = given.out.name.format(pane=pane, view=app.pane.views.current.key, size=size, theme=theme)
                    SAVERS[given.out.suffix](app, given.out.with_name(name))
    if images:
        save_sheet(images, given.out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", nargs="?", type=Path, default=README_PICTURE, help=f"ends in {', '.join(SAVERS)}")
    parser.add_argument("--pane", nargs="+", choices=[*PANES, "all"], default=["interval"])
    parser.add_argument("--view", nargs="+", help="the views to show, by their names, or all")
    parser.add_argument("--size", nargs="+", default=["120x34"], help="columns by rows (default 120x34)")
    parser.add_argument("--theme", nargs="+", default=["dark"], help="dark, light, or the name of any theme")
    parser.add_argument("--set", nargs="+", default=[], metavar="FIELD=TEXT", help="values to open with")
    parser.add_argument("--press", nargs="+", default=[], metavar="KEY", help="keys to press, such as ctrl+t")
    parser.add_argument("--wait", type=float, metavar="SECONDS", help="wait so long, and not for the work to end")
    given = parser.parse_args()
    if given.out.suffix not in SAVERS:
        parser.error(f"the name must end in one of {', '.join(SAVERS)}")
    asyncio.run(take_pictures(given))


if __name__ == "__main__":
    main()
