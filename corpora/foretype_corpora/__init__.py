"""A name or a path in, text out: the catalogue, the file readers and the splits.

`__init__.pyi` lists the public names. Each loads on first use, so that a word list comes without
the readers.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
