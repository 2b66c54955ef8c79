PRICES = {"tea": 4, "mug": 9}


def total(items):
    return sum(PRICES[name] * count for name, count in items.items())


def receipt(items):
    return f"Total: {total(items)}"


def shipping(amount):
    return 0 if amount > 50 else 5
