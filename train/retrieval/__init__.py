"""Training and evaluation of the retrievers: the paper's and ours."""
