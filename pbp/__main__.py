"""The pbp command as a process of its own."""

import gc


def main() -> None:
    # A run is mostly imports, which leave no garbage, and the system frees the rest at the end.
    gc.set_threshold(200_000)
    from pbp import cli

    try:
        cli.main(prog_name="pbp")
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
