"""The files of a grading folder that follow from its record, and that a command writes anew."""
