"""`nymgate report`: turns the audit log into an HTML page and a CSV file. Like the log, they hold no value."""
