"""`mlir:explore`: passes, options, transform scripts and a lowering, drawn for each batch."""
