import re

from benchmarks.scorers.gpu import measure


def test_the_gpu_benchmark_runs_on_whatever_device_there_is(tmp_path):
    found = dict(measure(tmp_path, 4, tiny=True))
    for stage in ("quick: loss of the finder", "vlm: loss of the reader"):
        first, last = map(float, found[stage].split(", then "))
        assert last < first
    for model in ("quick", "vlm"):
        assert float(re.search(r"within (.*)", found[f"{model}: beside the CPU in float32"])[1]) < 0.2
        assert "photos a second" in found[f"{model}: every question"]
