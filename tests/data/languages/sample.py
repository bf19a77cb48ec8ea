"""A shop."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum
from typing import (
    Protocol,  # structural
    TypeAlias,
    overload,
)

from django.db import models
from fastapi import APIRouter
from pydantic import BaseModel

#: Where orders go.
QUEUE = os.environ["QUEUE"]
router = APIRouter()
Price: TypeAlias = int
type Pair[T] = tuple[T, T]

try:
    LIMIT = int(os.environ["LIMIT"])
except KeyError:
    pass


@dataclass(frozen=True)
class Item:
    """One thing on a shelf, e.g. a jar. It has a price.

    More words.
    """

    name: str
    price: Price = 0

    @property
    def label(self) -> str:
        return self.name


class Colour(Enum):
    RED = 1
    GREEN = 2


class Priced(Protocol):
    def price(self) -> int: ...


class Store(ABC):
    class Meta:
        ordering = ["name"]

    def __init__(self, url):  # noqa
        # Not a docstring.
        self.url = url

    @abstractmethod
    async def fetch(
        self,
        key: str,  # the key
        default=None,
    ) -> Item:
        r"""Fetch one item."""

        def local():
            pass


class Order(models.Model):
    total = models.IntegerField()


class Payload(BaseModel):
    count: int


@overload
def parse(value: int) -> int: ...
def parse(value):
    return value


@router.get("/items")
async def list_items():
    return []


def test_parse():
    assert parse(1)
