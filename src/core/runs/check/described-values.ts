const LONGEST_DESCRIPTION = 1000;
const LEAD = /\b(?:e\.g\.|for example|examples?\b|such as|like\b)[\s:,]*/i;
const QUOTED = /(?<!\w)["'`“‘]([^"'`”’\n]{1,60})["'`”’]/g;

/** The examples that a parameter's description gives, as in `A city, e.g. "Paris" or "Rome"`. */
export function describedValues(description: string): string[] {
  const [, ...rest] = description.slice(0, LONGEST_DESCRIPTION).split(LEAD);
  return rest.flatMap((text) => {
    const quoted = Array.from(text.matchAll(QUOTED), ([, value]) => value!);
    if (quoted.length > 0) return quoted;
    const [list = ''] = text.split(/\)|\.(?:\s|$)/);
    return list.split(/,\s+(?:or\s+)?|\s+or\s+/).filter((value) => value && value !== 'etc');
  });
}
