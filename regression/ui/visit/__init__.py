"""One visitor's work: what it is, how it got there, and where it waits while they are away."""
