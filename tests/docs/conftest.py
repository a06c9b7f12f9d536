from tests.cli.conftest import nowhere

__all__ = ["nowhere"]
