"""The voters, and the union and lookup that turn their votes into labels."""
