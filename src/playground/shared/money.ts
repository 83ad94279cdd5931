const EUROS = new Intl.NumberFormat('en', { style: 'currency', currency: 'EUR' });

export function euros(amount: number): string {
  return EUROS.format(amount);
}
