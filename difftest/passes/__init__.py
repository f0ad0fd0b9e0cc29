"""The passes, one file each, and the pipelines that they make up."""
