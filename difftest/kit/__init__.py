"""What every backend of a compiler needs: tools, stages, batches, searches and reproducers."""
