"""A smoothing method that is added as docs/architecture.md says works everywhere."""

import pytest

import foretype
from foretype.ngram.smoothing import METHODS, Absolute, Interpolated


class Dirichlet(Interpolated):
    name = "dirichlet"
    default = 5.0

    def denominators(self, totals, types, size):
        return totals + self.value


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setitem(METHODS, Dirichlet.name, Dirichlet)
    return foretype.train(["I am Sam", "Sam I am", "I do"], order=2).reestimate(2, "dirichlet")


def test_a_method_with_a_parameter_opens_from_its_file(model, tmp_path):
    model.save(tmp_path / "sam.foretype")
    opened = foretype.load(tmp_path / "sam.foretype")
    assert opened.prob("am", ["I"]) == pytest.approx((2 + 5 * model.prob("am")) / (3 + 5))


def test_it_is_not_explained_by_another_methods_formula(model):
    assert Absolute.formula not in model.explain("I am").steps[-1].formula
