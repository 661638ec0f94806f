from .annotations.example import Example as Example
from .annotations.example import Span as Span
from .dataset import augment as augment
from .errors import VariataError as VariataError
