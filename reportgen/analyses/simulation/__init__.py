"""`kind: simulation`: Monte Carlo studies of fits to a known curve."""
