"""One telling of a fight, shared by the page and the forum posts."""
