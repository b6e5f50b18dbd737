"""The least expected loss that any rule can have, which under 0-1 loss is the Bayes error rate."""
