"""A second opinion on request bodies, from the jsonschema package and no code of Unrest."""
