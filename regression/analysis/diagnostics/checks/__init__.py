"""A module for each worry about a fit, which ends in its RULE, and the statistics that they share."""
