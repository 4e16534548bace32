"""One small adapter for each wire format. An adapter knows its format and nothing else."""
