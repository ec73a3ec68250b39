"""From a notebook that has been run to its automatic marks."""
