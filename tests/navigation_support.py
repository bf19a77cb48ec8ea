"""A small project for the tests of lookup, deps and impact."""

STACK = '''
class Stack:
    """Last in, first out."""

    def __init__(self):
        self.items = []

    def pop(self):
        return check(self.items).pop()

    def peek(self):
        return self.items[-1]


class Bounded(Stack):
    def pop(self):
        return super().pop()


class Tiny(Bounded):
    pass


def check(items):
    return items
'''
APP = """
from stack import Stack, check


def drain(stack: Stack):
    stack.pop()
    stack.pop()


def main():
    drain(Stack())
    return map(check, [])


def guess(thing):
    thing.pop()
"""
FILES = {
    "stack.py": STACK,
    "app.py": APP,
    "tests/test_main.py": "from app import main\n\ndef test_pop():\n    main()\n",
    "tests/test_other.py": "def test_nothing():\n    pass\n",
}


def pairs(rows, *keys):
    return {tuple(row[key] for key in keys) for row in rows}
