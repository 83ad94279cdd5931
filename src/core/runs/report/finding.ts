import type { JsonObject } from '../../base/json/value.ts';
import { barePlace, type SourcePlace } from '../../tools/source-place.ts';
import type { TracedRequest } from '../../tools/trace.ts';

/** From the worst to the mildest. */
export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];
export type Level = Severity | 'off';

/** One result of a rule, of any command. Each has those of the details that apply to it. */
export interface Finding {
  rule: string;
  severity: Severity;
  tool?: string;
  message: string;
  /** A JSON Pointer into the tool's descriptor, or the CSS selector of an element. */
  path?: string;
  origin?: string;
  /** Where the tool is registered in the app's own source, if a source map tells. */
  location?: SourcePlace;
  /** Where it was found, if every route of an app was linted. */
  routes?: string[];
  /** The config's role for which it was found, and all of them if there are several. */
  role?: string;
  roles?: string[];
  /** The smallest input that was found to show it. */
  args?: JsonObject;
  /** What the tool answered to that input, and the requests that it made. */
  answer?: string;
  requests?: TracedRequest[];
  evidence?: string[];
  /** The other tools that have the same fault from the same cause. */
  alsoIn?: string[];
  /** The page on which it was found, and the tools that were called there first. */
  way?: { url: string; after: string[] };
  /** The command that shows it again. */
  repeat?: string;
}

/** A finding for a command's JSON, which names a line of the source without quoting it. */
export function withBareLocation<F extends Finding>({ location, way: _way, ...rest }: F): F {
  return { ...rest, location: location && barePlace(location) } as F;
}

/** What a rule says of itself. `finds`, `why` and `fix` are Markdown, with code spans only. */
export interface RuleText {
  /** Public: config files and reports name it. */
  id: string;
  finds: string;
  why: string;
  fix: string;
}
