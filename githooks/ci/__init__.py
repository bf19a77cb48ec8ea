"""The CI workflows that build and publish bundles."""
