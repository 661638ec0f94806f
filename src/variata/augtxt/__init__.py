"""The interface of augtxt 0.3.0 and 0.5.1. Unlike the rest of variata, it obeys np.random.seed."""

import lazy_loader

__version__ = "0.5.1"  # The newest interface that is covered.
__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, ["augmenters", "keyboard_layouts", "order", "punct", "typo", "wordsubs"]
)
