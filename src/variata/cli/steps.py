"""Steps as the command line spells them: name:key=value,key=value."""

import re

from variata.errors import VariataError
from variata.transforms.base import Transform
from variata.transforms.options import from_text, options_of, suggestion
from variata.transforms.registry import registry

# A comma starts a new option only before "key=", so values may hold commas.
_NEXT_OPTION = re.compile(r",(?=\s*[A-Za-z][\w-]*\s*=)")


def transform_class(name: str) -> type[Transform]:
    """The class for a name in kebab case, or as Python spells it."""
    known = registry()
    for kebab, found in known.items():
        if kebab.replace("-", "") == re.sub("[-_]", "", name.strip().lower()):
            return found
    hint = suggestion(name, known) or "; 'variata list' shows them all"
    raise VariataError(f"there is no step {name!r}{hint}")


def parse_step(text: str) -> Transform:
    name, _, settings = text.partition(":")
    cls = transform_class(name)
    options = {option.name: option for option in options_of(cls)}
    values = {}
    try:
        for setting in _NEXT_OPTION.split(settings) if settings.strip() else ():
            key, equals, value = setting.partition("=")
            key = key.strip().replace("-", "_")
            if not equals:
                raise VariataError(f"write options as key=value, not {setting!r}")
            if key not in options:
                hint = suggestion(key, options) or f"; it has {', '.join(options)}"
                raise VariataError(f"there is no option {key!r}{hint}")
            if key in values:
                raise VariataError(f"{key} is given twice")
            values[key] = from_text(options[key], value)
        for key, option in options.items():
            if option.required and key not in values:
                raise VariataError(f"it needs {key}=...; see 'variata list {name}'")
        return cls(**values)
    except VariataError as error:
        problem = str(error).removeprefix(f"{cls.__name__}: ")
        raise VariataError(f"-t {name}: {problem}") from None
