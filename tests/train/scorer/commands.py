"""The scorer's commands, run in this process so that torch is imported once."""

import json

import typer
from typer.testing import CliRunner

from app.cli import score, scorer

cli = typer.Typer()
for command in (score.score, scorer.train, scorer.evaluate, scorer.count_labels):
    cli.command()(command)


def run(*arguments):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def run_json(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").splitlines()]
