"""divergent: a model that learned to rank and locate synthetic errors, with no human labels."""

from explainable_qe.components.base import Component


class Divergent(Component):
    name = "divergent"
    human_labels = "none"
