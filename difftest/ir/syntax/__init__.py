"""The parts of the MLIR reader, from tokens up to functions."""
