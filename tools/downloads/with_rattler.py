"""Fetch one file of conda-forge where there is no micromamba: PLATFORM FILE, into this folder."""

import asyncio
import sys
from pathlib import Path

from rattler import Channel, Client  # type: ignore[import-not-found]
from rattler.package_streaming import download_to_path  # type: ignore[import-not-found]

platform, file = sys.argv[1:]
address = f"{Channel('conda-forge').base_url}{platform}/{file}"
asyncio.run(download_to_path(Client.default_client(), address, Path(file)))
