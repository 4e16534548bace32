"""Optional detectors built on other projects' models. Each imports its library only when it is chosen."""
