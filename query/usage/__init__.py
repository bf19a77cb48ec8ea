"""Call records and the statistics over them."""
