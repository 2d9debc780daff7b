"""Files to hand over: one report rendered several ways, a script, and the saved analysis."""
