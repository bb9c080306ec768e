"""The picture that a link to a page shows on social sites."""
