"""Autocomplete and text generation from n-gram counts that you can see.

`__init__.pyi` lists the public names. Each loads on first use, so that a command pays only for what
it calls.
"""

import lazy_loader

__version__ = "0.3.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
