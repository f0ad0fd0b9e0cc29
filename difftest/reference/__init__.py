"""What each op means, in NumPy. It decides what is right, and what is undefined."""
