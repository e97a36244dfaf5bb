"""Tags, placeholders and ICU messages: finding them, and what the models read in their place."""

from explainable_qe.text.markup.tokens import Markup, find_markup

__all__ = ["Markup", "find_markup"]
