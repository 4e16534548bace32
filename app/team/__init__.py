"""What a shared gateway adds: keys, limits, the audit log, metrics and the admin routes."""
