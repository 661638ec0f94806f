"""variata tune"""

import json
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from variata.cli.options import InputFile, InputOptions, PolicyOptions
from variata.cli.trial_options import AsJson, TrialOptions, check_output


def tune(
    file: InputFile,
    policy: PolicyOptions,
    trial: TrialOptions,
    reading: InputOptions,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where the policy goes.")
    ] = Path("policy.json"),
    budget: Annotated[float, typer.Option(metavar="SECONDS", help="How long to search.")] = 60,
    copies: Annotated[
        list[int] | None, typer.Option(min=1, help="A number to try; 2, 4 and 8 by default.")
    ] = None,
    noise: Annotated[
        str | None, typer.Option(metavar="STEP", help="Tune for text with this noise in it.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Search for the best policy, which may be none. Each -t step is a candidate."""
    import variata
    from variata import evaluation
    from variata.cli.steps import parse_step

    check_output(output, file)
    steps = list(map(parse_step, policy.steps or ()))
    steps += [variata.load(policy.policy)] if policy.policy else []
    result = evaluation.tune(
        reading.read_examples(file),
        steps or None,
        budget=budget,
        copies=copies or evaluation.tuning.USUAL_COPIES,
        wrap=lambda step: policy.combine([step]),
        noise=parse_step(noise) if noise else None,
        **trial.settings(),
    )
    print(json.dumps(result.to_dict()) if as_json else result)
    result.save(output)
    if result.policy is None:
        print(f"Wrote {output}, which changes nothing.", file=sys.stderr)
    else:
        command = ["variata", "augment", file, "--policy", str(output), "--copies"]
        print(f"Wrote {output}. Next: {shlex.join(command)} {result.copies}", file=sys.stderr)
