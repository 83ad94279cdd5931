/** Signs in as the admin, for `--setup`. The page starts blank, so the origin has to be given. */
export default async function signIn({ page, origin = process.env.HELPDESK_ORIGIN }) {
  if (!origin) throw new Error("Set HELPDESK_ORIGIN to the helpdesk's origin.");
  await page.goto(`${origin}/login`);
  await page.getByLabel('Name').fill('admin');
  await page.getByLabel('Password').fill('helpdesk-password');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByRole('link', { name: 'Sign out' }).waitFor();
}
