"""Read what a learning-management system (LMS) gives out, and write what it takes back."""
