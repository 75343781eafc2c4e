from foretype.personal.document.passage import Passage

__all__ = ["Passage"]
