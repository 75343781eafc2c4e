"""Fetching a data package with NLTK's downloader: this package's only use of the network."""

import os
from http.client import HTTPException
from pathlib import Path
from xml.etree.ElementTree import ParseError

from nltk import downloader

from foretype_corpora.corpus import Report
from foretype_corpora.errors import CorpusError


def download(package: str, folder: Path, report: Report) -> Path:
    """Fetch `package` into `folder`, from the index that NLTK_DOWNLOAD_URL names or NLTK's own."""
    report(f"Downloading NLTK's {package} to {folder}")
    fetcher = downloader.Downloader(os.environ.get("NLTK_DOWNLOAD_URL"), str(folder))
    archive = folder / "corpora" / f"{package}.zip"
    shown = 0
    try:
        for message in fetcher.incr_download(package, str(folder)):
            if isinstance(message, downloader.ErrorMessage):
                raise _failure(archive, message.message)
            if isinstance(message, downloader.ProgressMessage) and message.progress >= shown + 20:
                shown = int(message.progress) // 20 * 20
                report(f"Downloading {package}: {shown}%")
    except (OSError, ValueError, HTTPException, ParseError) as error:
        raise _failure(archive, error) from error
    report(f"Downloaded {package}")
    return archive


def _failure(archive: Path, cause: object) -> CorpusError:
    return CorpusError(
        f"Can't download {archive.stem}: {' '.join(str(cause).split())}\n"
        f"Check the connection and try again, or copy NLTK's {archive.name} to {archive.parent}."
    )
