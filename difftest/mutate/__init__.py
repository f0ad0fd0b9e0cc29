"""Makes new programs from given ones: from a user's seeds, or from those that feedback kept."""
