import * as v from 'valibot';
import { SIGNS, type Link } from '../../core/runs/map/links.ts';
import script from '../../page/markup/links.ts?source';

// The script runs among the page's own, which may have replaced anything that it uses.
const LINKS: v.GenericSchema<Link[]> = v.array(
  v.object({
    url: v.pipe(v.string(), v.url()),
    names: v.array(v.string()),
    isHashRoute: v.boolean(),
    sign: v.optional(v.picklist(SIGNS)),
  }),
);

export async function readLinks(page: {
  evaluate(script: string): Promise<unknown>;
}): Promise<Link[]> {
  return v.parse(LINKS, await page.evaluate(`${script}.links()`));
}
