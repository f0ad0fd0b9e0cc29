"""Programs and inputs to test with. `strategies` has the public Hypothesis strategies."""
