from collections.abc import Callable


class Refusal(Exception):
    """Bad input or an illegal move, with the cause in words.

    The English template is kept apart from its values so that a page can translate it. `about` names
    the part of the input at fault, so that a form can put the message beside that field.
    """

    def __init__(self, template: str, /, *, about: str = "", **values: object) -> None:
        super().__init__(template)
        self.template = template
        self.about = about
        self.values = values

    def explain(self, translate: Callable[[str], str] = str) -> str:
        values = {
            key: value.explain(translate) if isinstance(value, Refusal) else value
            for key, value in self.values.items()
        }
        return translate(self.template) % values

    def __str__(self) -> str:
        return self.explain()


class IllegalMove(Refusal):
    """A refusal of one numbered move of a fight."""

    def __init__(self, number: int, cause: Refusal) -> None:
        super().__init__(cause.template, about=cause.about, **cause.values)
        self.number = number
