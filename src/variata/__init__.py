"""Text data augmentation that keeps labels right."""

import lazy_loader

# The export list is __init__.pyi. Loading it lazily keeps Numba out of `import variata`.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
