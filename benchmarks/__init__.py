"""Each module measures one feature beside its baseline: `python -m benchmarks.NAME`."""
