"""Call paths: how control gets from one definition to another."""
