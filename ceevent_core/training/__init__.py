"""From a labelled corpus and a recipe to a model."""
