const TAX = 0.2;

export function total(prices) {
  return prices.reduce((sum, price) => sum + price, 0);
}

export function withTax(amount) {
  return amount * (1 + TAX);
}

export function label(name) {
  return name.trim().toUpperCase();
}
