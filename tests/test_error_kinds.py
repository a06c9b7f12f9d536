"""Code branches on the kind of an error. A message's key only finds its text."""

import ast

import pytest

from tests.test_messages import CODE, WRITTEN


def operands(node):
    """The operands of a comparison, a `match` or a `startswith`."""
    if isinstance(node, ast.Compare):
        return [node.left, *node.comparators]
    if isinstance(node, ast.Match):
        return [node.subject, *(case.pattern for case in node.cases)]
    if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("startswith", "endswith"):
        return [node.func.value, *node.args]
    return []


def lines_that_test_a_key(source):
    """Other things have a `key` too, so a message's is known by its owner or by its value."""
    tree = ast.parse(source)
    constants = {
        ast.unparse(node.targets[0]): node.value
        for node in tree.body
        if isinstance(node, ast.Assign)
    }

    def is_key(operand):
        if isinstance(operand, ast.Attribute):
            return ast.unparse(operand).endswith(("message.key", "why.key"))
        value = constants.get(getattr(operand, "id", None), operand)
        return any(isinstance(it, ast.Constant) and it.value in WRITTEN for it in ast.walk(value))

    return [node.lineno for node in ast.walk(tree) if any(map(is_key, operands(node)))]


@pytest.mark.slow
def test_no_module_branches_on_the_key_of_a_message():
    found = {file: lines_that_test_a_key(file.read_text("utf-8")) for file in CODE.rglob("*.py")}
    assert {file: lines for file, lines in found.items() if lines} == {}


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("error.message.key in known", [1]),
        ('error.message.key.startswith("smuta.")', [1]),
        ('said.key != "smuta.condition"', [1]),
        ('TALK = ("smuta.not_own",)\nkey in TALK', [2]),
        ('match said.key:\n case "smuta.condition": pass', [1]),
        ('notice.key == "closing"', []),
    ],
)
def test_such_a_branch_is_found_however_it_is_written(source, lines):
    assert lines_that_test_a_key(source) == lines
