"""Late fees and renewals for a lending library."""
