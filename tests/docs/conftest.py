from tests.cli.conftest import club, nowhere

__all__ = ["club", "nowhere"]
