import pytest

from cart import receipt, shipping, total


@pytest.mark.parametrize("items, expected", [({}, 0), ({"tea": 2}, 8), ({"tea": 1, "mug": 1}, 13)])
def test_total(items, expected):
    assert total(items) == expected


def test_receipt():
    print("printing a receipt")
    assert receipt({"mug": 1}) == "Total: 9"


def test_small_orders_pay():
    assert shipping(10) == 5


def test_fifty_ships_free():
    cost = shipping(50)
    assert cost == 0
