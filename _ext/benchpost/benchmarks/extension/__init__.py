"""The part that knows Sphinx: the directives, the role, and the nodes that they make."""
