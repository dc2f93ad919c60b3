"""Fits a recipe to the optional resources that the user has: a parser and a thesaurus."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ceevent_core.errors import UserError
from ceevent_core.parts import OFF, part_class
from ceevent_core.recipes import Recipe

if TYPE_CHECKING:
    from ceevent_core.text.parser import Parser


def fit_to_resources(recipe: Recipe, **given: bool) -> tuple[Recipe, list[str]]:
    """The recipe without the filters that cannot work, and a note for each part that differs."""
    notes = []
    for resource, is_given in given.items():
        effects = {
            name: effect
            for name in recipe.parts
            if (effect := getattr(part_class(name), "WITHOUT", {}).get(resource))
        }
        if is_given and not effects:
            raise UserError(
                f"no part of recipe {recipe.name} reads a {resource}; drop --{resource}"
            )
        if not is_given:
            notes += [f"without --{resource}, {name} {effect}" for name, effect in effects.items()]
            recipe = replace(recipe, filters=[f for f in recipe.filters if effects.get(f) != OFF])
    return recipe, notes


def open_parser(folder: str | None) -> "Parser | None":
    """An empty `folder` means stanza's own model."""
    if folder is None:
        return None
    from ceevent_core.text.parser import Parser  # imports jieba

    return Parser(Path(folder)) if folder else Parser.download()
