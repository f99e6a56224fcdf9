"""Experiments on learners. scikit-learn is loaded only by those that need it."""
