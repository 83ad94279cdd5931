const ITEMS = [
  { name: 'Espresso beans, 1 kg', quantity: 2, price: 24 },
  { name: 'Hand grinder', quantity: 1, price: 65 },
  { name: 'Paper filters', quantity: 1, price: 7 },
];

/** Percent off, by code. */
export const DISCOUNTS = new Map([
  ['SAVE10', 10],
  ['WELCOME-15', 15],
  ['SUMMER25', 25],
]);

export const usedCodes: string[] = [];

export interface Bill {
  items: typeof ITEMS;
  subtotal: number;
  discounts: { code: string; amount: number }[];
  total: number;
  currency: 'EUR';
}

export function billWith(codes: string[]): Bill {
  const subtotal = ITEMS.reduce((sum, { quantity, price }) => sum + quantity * price, 0);
  const discounts = codes.map((code) => ({
    code,
    amount: (subtotal * DISCOUNTS.get(code)!) / 100,
  }));
  const total = discounts.reduce((rest, { amount }) => rest - amount, subtotal);
  return { items: ITEMS, subtotal, discounts, total, currency: 'EUR' };
}
