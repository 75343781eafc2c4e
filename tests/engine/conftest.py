import pytest

import foretype

STORY = """\
The old captain saw a white whale near London. The young sailor saw the ship, and he smiled.
"I like the sea," said the captain. I like the old ship (the one from London) very much.
The cook made a warm soup for the young sailor. A white bird sat on the old ship.
We like the café near the sea. The sailor said that he saw a narwhal near the ship.
Maybe the captain will like the soup. I don't know the young cook, but I like the soup.
"""


@pytest.fixture(scope="session")
def story_text():
    return STORY


@pytest.fixture(scope="session")
def story():
    return foretype.train([STORY])


@pytest.fixture(scope="session")
def everyday():
    return foretype.load(cache=False)


@pytest.fixture(scope="session")
def brown(nltk_data):
    """The sentences as they stand, split as in the reference figures."""
    import zipfile

    with zipfile.ZipFile(nltk_data / "corpora" / "brown.zip") as archive:
        names = sorted(name for name in archive.namelist() if name[-2:].isdigit())
        sentences = [
            [tagged.rpartition("/")[0] for tagged in line.split()]
            for name in names
            for line in archive.read(name).decode().splitlines()
            if line.strip()
        ]
    return sentences[:45_872], sentences[45_872:]
