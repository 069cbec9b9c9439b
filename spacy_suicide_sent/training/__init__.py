"""Learning the voters. Prediction never imports this package, whose libraries are slow to load."""
