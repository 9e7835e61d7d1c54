import json
import subprocess

from benchmarks.harness import REPOSITORY, ROOMLENS


def roomlens(*arguments, succeeds=True, command=ROOMLENS, cwd=REPOSITORY, env=None):
    """Run the real command. Whether it succeeds or not, it must show no traceback."""
    done = subprocess.run([*command, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, env=env)
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == succeeds, done.stderr
    return done


def records(*arguments, **options):
    return [json.loads(line) for line in roomlens(*arguments, "--json", **options).stdout.splitlines()]
