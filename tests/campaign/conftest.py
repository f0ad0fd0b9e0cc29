from tests.plugins.bench import bench

__all__ = ["bench"]
