"""What a run of the app may read and leave on disk."""

from typing import NamedTuple


class StoragePolicy(NamedTuple):
    label: str = ""  # for the header
    reads_memory: bool = True
    writes_user_data: bool = True  # the memory, drafts and settings
    caches_models: bool = True
    saves_files: bool = True


NORMAL = StoragePolicy()
PRIVATE = StoragePolicy("private", writes_user_data=False, caches_models=False)
DEMO = StoragePolicy("demo", reads_memory=False, writes_user_data=False, saves_files=False)
