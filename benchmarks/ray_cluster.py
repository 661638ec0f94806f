"""A Ray cluster on this machine that contacts no other address. The tests use it too."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name this works on Linux. Without it Ray swaps 127.0.0.1 for the address that
    # it finds by opening a socket towards a public name server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_DATA_DISABLE_PROGRESS_BARS": "1",
}


@contextmanager
def loopback_cluster(cpus):
    """Must be entered before anything imports Ray, which reads its settings once."""
    with patch.dict(os.environ, SETTINGS), tempfile.TemporaryDirectory() as home:
        import ray

        if ray._private.ray_constants.ENABLE_RAY_CLUSTER:
            raise RuntimeError("Ray was imported before it could be confined to loopback")
        # Even with statistics off, Ray asks the cloud metadata services where it is running,
        # unless the cluster's configuration in the home folder already says so.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        try:
            with patch.dict(os.environ, HOME=home):
                ray.init(
                    address="local",
                    num_cpus=cpus,
                    object_store_memory=2**30,
                    include_dashboard=False,
                    log_to_driver=False,
                    logging_level="error",
                    _node_ip_address="127.0.0.1",
                )
            yield ray
        finally:
            ray.shutdown()
