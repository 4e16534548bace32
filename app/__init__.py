"""Settings, routes, wire formats, the upstream client and the masking step that joins the rest."""
