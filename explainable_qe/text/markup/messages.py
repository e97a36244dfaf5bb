"""The choices of an ICU message, and which branch a value selects."""

from dataclasses import dataclass, field

from explainable_qe.text.languages import locale_of
from explainable_qe.text.markup.tokens import Markup, find_markup

Value = float | str
MOST_BRANCHES = 48  # of one message that are read and compared
SAMPLE_NUMBERS = (5, 1, 3, 2, 0, 11, 21, 22, 23, 8, 6, 4, 100, 1_000_000, 1.5)  # reach every plural form in CLDR


@dataclass(eq=False)
class Branch:
    """`one {…}`. Its text runs from the end of `opening` to `end`."""

    opening: Markup
    choice: "Choice"
    end: int


@dataclass(eq=False)
class Choice:
    """`{count, plural, …}`, inside the branch `parent` if it is nested."""

    opening: Markup
    parent: Branch | None
    branches: list[Branch] = field(default_factory=list)
    is_closed: bool = False

    @property
    def name(self) -> str:
        return self.opening.name

    @property
    def type(self) -> str:
        return self.opening.text.split(",")[1].strip()

    @property
    def selectors(self) -> list[str]:
        return [branch.opening.name for branch in self.branches]

    def select(self, value: Value, language: str | None) -> Branch:
        """The branch that a program would show, or the last one of a message that is broken."""
        wanted = [value] if isinstance(value, str) else [f"={value}", self.plural_form(value, language)]
        found = [self.selectors.index(selector) for selector in (*wanted, "other") if selector in self.selectors]
        return self.branches[found[0] if found else -1]

    def plural_form(self, number: float, language: str | None) -> str:
        locale = locale_of(language) or locale_of("en")
        assert locale
        return (locale.ordinal_form if self.type == "selectordinal" else locale.plural_form)(number)


def find_choices(raw: str) -> list[Choice]:
    """Every choice in a text, outer ones first."""
    choices: list[Choice] = []
    stack: list[Choice | Branch] = []
    for token in find_markup(raw):
        top = stack[-1] if stack else None
        if token.kind == "choice":
            if isinstance(top, Choice):  # it was never closed
                stack.pop()
            choices.append(Choice(token, top.parent if isinstance(top, Choice) else top))
            stack.append(choices[-1])
        elif token.kind == "branch" and isinstance(top, Choice):
            top.branches.append(Branch(token, top, len(raw)))
            stack.append(top.branches[-1])
        elif token.kind == "end" and top:
            stack.pop()
            if isinstance(top, Branch):
                top.end = token.start
            else:
                top.is_closed = True
    return choices
