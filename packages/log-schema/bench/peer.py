# Prints the milliseconds that stickler takes on the two documents of stdin, with exact comparison as in Kit.
import json
import sys
import time
from typing import List

from stickler import ComparableField, ExactComparator, StructuredModel


class Item(StructuredModel):
    sku: str = ComparableField(comparator=ExactComparator())
    name: str = ComparableField(comparator=ExactComparator())
    quantity: int = ComparableField(comparator=ExactComparator())
    price: float = ComparableField(comparator=ExactComparator())


class Invoice(StructuredModel):
    items: List[Item] = ComparableField()


got, expected = (Invoice(**each) for each in json.load(sys.stdin))
start = time.perf_counter()
expected.compare_with(got)
print(1000 * (time.perf_counter() - start))
