import { expect, test } from 'vitest';
import { MAY_SIGN_OUT, soundsDestructive, soundsRisky } from '../../src/core/tools/risks.ts';

const NAMES = {
  'may spend money': `purchase_basket buyNow cart.checkout check_out pay_invoice placeOrder
    orders.create send_money transferFunds basket_pay refund_order upgrade_plan start_checkout`,
  'may change who has access': `set_user_role grantAccess make_admin roles.assign
    updatePermissions transfer_ownership promote_user`,
  'may delete something': 'clear_basket deleteall itemremove',
  'may sign out': 'logOut auth.sign_out dologout',
  'is harmless': `get_purchase purchase_history list_roles checkout.setAddress open_checkout
    payment_status calculatePayment set_sort_order set_payment_method add_to_cart
    set_checkout_address list_deleted catalogoutlet payload check_access`,
};

test.each(Object.entries(NAMES))('a name says that a tool %s', (risk, list) => {
  for (const name of list.split(/\s+/)) {
    expect.soft(soundsRisky({ name, description: '' }) ?? 'is harmless', name).toBe(risk);
    expect.soft(soundsDestructive(name) === MAY_SIGN_OUT, name).toBe(risk === 'may sign out');
  }
});

test.each([
  ['Pays for the basket with the saved card.', 'may spend money'],
  ['Places the order.', 'may spend money'],
  ['Adds an item that the user wants to buy.', undefined],
])('a description counts by how it begins: %s', (description, risk) => {
  expect(soundsRisky({ name: 'finish', description })).toBe(risk);
});
