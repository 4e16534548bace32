"""Russian and English name forms and number words."""
