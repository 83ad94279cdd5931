import type { CallingPipeline } from '../../calls/pipeline.ts';
import type { Snapshot } from '../lint/audit.ts';
import type { ToolHost } from '../../tools/host.ts';
import type { Route } from '../../tools/route.ts';
import type { Link } from './links.ts';

/** A tab that has loaded a route's path. */
export interface RouteTab {
  host: ToolHost;
  /** Says so if the load ended on another page than the route expects. */
  detour?: string;
  snapshot(): Promise<Snapshot>;
  pipeline(timeoutMs?: number): Promise<CallingPipeline>;
  /** Rejects if the tools do not come in time. */
  waitFor(names: string[], limitMs?: number): Promise<void>;
  /** The links of the top frame. */
  links(): Promise<Link[]>;
}

/** Why an address must not be requested, as words that follow the path that led to it. */
export type Refuses = (url: string) => string | undefined;

/** An app that is open in a browser. */
export interface App<Tab extends RouteTab = RouteTab> {
  /**
   * Loads a route's path for `work`, or rejects. Several may run side by side. An `isolated` tab
   * has storage of its own where the browser allows it, so that a write there changes no other route.
   * With `always`, it gets a copy of the storage where the browser does not.
   * `refuses` is asked before each page is requested, redirects included. A refusal is a `NoPage`.
   */
  open<T>(
    route: Route,
    isolated: boolean | 'always',
    work: (tab: Tab) => Promise<T>,
    refuses?: Refuses,
  ): Promise<T>;
}

/** A path has no page of the app: the server has none there, or it leads where we do not go. */
export class NoPage extends Error {
  override name = 'NoPage';
  /** Words that follow the path. */
  readonly reason: string;

  constructor(message: string, reason: string) {
    super(message);
    this.reason = reason;
  }
}
