"""Estimators: each turns a Design into a fit."""
