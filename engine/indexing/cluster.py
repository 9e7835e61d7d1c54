"""Runs one function over many inputs, here or on a Ray cluster, with the same results in the same order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from engine.storage.errors import RoomlensError, SetupError

TASKS_AHEAD_PER_WORKER = 4  # keeps workers busy, and the driver's memory flat
RETRIES = 5


def spread[Models, Input, Output](
    work: Callable[[Models, Input], Output], inputs: Iterable[Input], models: Models, ray_address: str | None
) -> Iterator[Output]:
    """Workers need Roomlens installed, and the inputs' files at the same paths.

    `models` is pickled for each task, so it should pickle as a description from which a worker loads its own.
    """
    if ray_address is None:
        return (work(models, item) for item in inputs)
    if ray_address.strip() in ("", "local"):  # Ray would start a head, which queries cloud metadata addresses
        raise SetupError("--ray only joins a cluster. Start one with `ray start --head`, then use --ray auto.")
    return _on_ray(work, inputs, models, ray_address)


def _on_ray[Models, Input, Output](
    work: Callable[[Models, Input], Output], inputs: Iterable[Input], models: Models, address: str
) -> Iterator[Output]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
    except ImportError as error:
        raise SetupError('--ray needs Ray. In the checkout, run: pip install ".[ray]"') from error
    try:
        ray.init(address, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise SetupError(f"Cannot join the Ray cluster at {address}: {error}") from error
    try:
        resources = ray.cluster_resources()
        gpus = resources.get("GPU", 0)
        # max_calls=0 keeps a GPU worker, and its loaded models, alive between tasks.
        task: Any = ray.remote(num_gpus=min(gpus, 1), max_retries=RETRIES, max_calls=0)(_run)
        ahead = TASKS_AHEAD_PER_WORKER * int(gpus or resources.get("CPU", 1))
        running: deque[Any] = deque()
        for item in inputs:
            running.append(task.remote(work, models, item))
            if len(running) > ahead:
                yield ray.get(running.popleft())
        while running:
            yield ray.get(running.popleft())
    except ray.exceptions.RayTaskError as error:
        raise error.cause from None
    except ray.exceptions.RayError as error:
        raise RoomlensError(f"The Ray cluster failed: {error}") from error
    finally:
        ray.shutdown()


def _run[Models, Input, Output](work: Callable[[Models, Input], Output], models: Models, item: Input) -> Output:
    return work(models, item)
