"""Models, conditioning on data, questions and decisions."""
