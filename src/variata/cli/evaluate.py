"""variata evaluate"""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from variata.cli.options import InputFile, InputOptions, PolicyOptions
from variata.cli.presets import PresetOptions
from variata.cli.trial_options import AsJson, TrialOptions, check_output
from variata.errors import VariataError


def evaluate(
    file: InputFile,
    policy: PolicyOptions,
    preset: PresetOptions,
    trial: TrialOptions,
    reading: InputOptions,
    test: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Rows to score. Without it, five folds of FILE."),
    ] = None,
    copies: Annotated[
        int | None, typer.Option(min=1, help="New rows for each original; 4 by default.")
    ] = None,
    each: Annotated[bool, typer.Option("--each", help="Also try each -t step alone.")] = False,
    seeds: Annotated[int, typer.Option(min=2, help="Paired runs.")] = 5,
    noise: Annotated[
        str | None,
        typer.Option(
            metavar="STEP", help="Makes the noisy test rows, or 'none'. Typos in 30% of words."
        ),
    ] = None,
    noisy_test: Annotated[
        str | None, typer.Option(metavar="FILE", help="Your own noisy rows, in place of --noise.")
    ] = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="An HTML report.")] = None,
    as_json: AsJson = False,
) -> None:
    """Measure whether a policy beats the originals repeated as often."""
    from variata import evaluation
    from variata.cli.display import visible
    from variata.cli.steps import parse_step

    settings: dict[str, Any] = trial.settings()
    steps = policy.steps or []
    chosen = preset.build(policy, reading, copies, file)
    name = preset.preset or " + ".join(steps) or str(policy.policy)
    policies = {name: chosen or policy.build()}
    if each:
        policies |= {step: policy.combine([parse_step(step)]) for step in steps}
    if noise and noisy_test:
        raise VariataError("give either --noise or --noisy-test, not both")
    if noisy_test:
        settings["noise"] = reading.read_examples(noisy_test)
    elif noise:
        settings["noise"] = None if noise == "none" else parse_step(noise)
    if report:
        extra = (str(path) for path in (preset.unlabelled, preset.descriptions) if path)
        check_output(report, file, test, noisy_test, *extra)
    result = evaluation.evaluate(
        reading.read_examples(file),
        policies,
        test=reading.read_examples(test) if test else None,
        copies=copies or 4,
        seeds=seeds,
        curve=report is not None,
        **settings,
    )
    lines = map(visible, repr(result).split("\n"))
    print(json.dumps(result.to_dict()) if as_json else "\n".join(lines))
    if report:
        result.save_report(report)
        print(f"Wrote {report}.", file=sys.stderr)
