"""Search: plan, retrieve, fuse, rerank and pack."""
