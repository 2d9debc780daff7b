"""Where the pages import LogitFit from."""

from regression.models.families.logit import LogitFit as LogitFit
