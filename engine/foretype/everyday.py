"""The default model."""

from foretype.model import Model
from foretype.results import Report
from foretype.training import train


def build_everyday(report: Report) -> Model:
    model = train("chitchat", report=report)
    model.name = "everyday"
    return model
