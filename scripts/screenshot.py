#!/usr/bin/env python3
"""Make the README's screenshot, docs/explorer.svg, from the real explorer."""

import asyncio
import re
from pathlib import Path

from vcexplore.tui.app import Explorer

TARGET = Path(__file__).resolve().parents[1] / "docs" / "explorer.svg"


async def screenshot() -> str:
    app = Explorer("compare")
    async with app.run_test(size=(140, 40)) as pilot:
        while app.pane is None or len(app.pane.answers) < 3:
            await pilot.pause(0.1)
        await pilot.pause(0.5)
        # Viewers block a picture's web fonts, so the links to them are dead weight.
        return re.sub(r"\s*@font-face \{.*?\}", "", app.export_screenshot(simplify=True), flags=re.DOTALL)


if __name__ == "__main__":
    TARGET.write_text(asyncio.run(screenshot()), encoding="utf-8")
