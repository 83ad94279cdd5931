import type { Permit, Policy, Proposal } from '../calls/gate.ts';
import { InputError } from '../base/errors.ts';
import { FILE_ORIGIN, isLoopback, originOf } from '../base/sites.ts';
import { placeOfPage } from '../tools/detour.ts';
import { mayBeIrreversible, type EffectLabel } from '../tools/effect.ts';
import type { AskAboutWrite } from '../tools/guarding.ts';
import { toolKey, type Tool } from '../tools/tool.ts';

/**
 * `held` approves this call, and asks again about each request with which it writes. `tool` and
 * `site` approve later writes too: this tool's on this page, or any on its site.
 */
export type Answer = 'deny' | 'once' | 'held' | 'tool' | 'site';

/** A proposed call, as it is shown to the user for approval. */
export interface Question extends Proposal {
  /** The undeclared tools that the answer `site` would cover. Show them with that choice. */
  covers: string[];
  /** The user has allowed this tool's dry runs to start automatically. */
  previewsAllowed: boolean;
  allowPreviews: (allowed: boolean) => void;
  /** For a question that has waited its turn: the answer to an earlier one covers it. */
  isApprovedByNow: () => boolean;
}

/** Shows a question until it is answered, or until the signal aborts. */
export type Ask = (question: Question, signal: AbortSignal) => Promise<Answer>;

/** What the user has approved beforehand, with the flags of these names. */
export interface ApprovalFlags {
  yes?: boolean;
  allowIrreversible?: boolean;
  /** Rehearses the writes that are not approved. */
  rehearse?: boolean;
  /** The tools that `--tool` names. */
  named?: readonly string[];
}

export interface ConsentOptions extends ApprovalFlags {
  /** Toolscope makes up the calls, so `yes` alone covers only this machine. */
  madeUp?: boolean;
  /** The browser is the user's own (`--cdp`), so even a local page may hold their real data. */
  usersBrowser?: boolean;
  /** Why a write is not approved, in words that follow its name, where there are no flags to name. */
  unapproved?: string;
  /** Gets the undeclared tools that `yes` covers, each once, before the first of them runs. */
  onUndeclared?: (names: string[]) => void;
  /** Asks about the calls that nothing has approved. Without it, they are denied. */
  ask?: Ask;
  /** Whether to ask about every call, even a read. */
  askAlways?: () => boolean;
  /** Asks about a held request. Without it, a read's write is refused at once. */
  askAboutWrite?: (proposal: Proposal) => AskAboutWrite | undefined;
}

/** A tool, its effect and the address of its page: all that an approval is about. */
export interface Subject extends Pick<Proposal, 'effect' | 'wasCaught'> {
  tool: Pick<Tool, 'name' | 'origin'>;
  url: string;
}

/** Whether the user may approve later calls along with this one. */
export function allowsBlanket({ effect }: Proposal): boolean {
  return effect !== 'read' && !mayBeIrreversible(effect);
}

export function checkFlags({ yes, allowIrreversible, rehearse }: ApprovalFlags): void {
  if (allowIrreversible && !yes && !rehearse) {
    throw new InputError('--allow-irreversible needs --yes as well.');
  }
}

/** The one policy: what the user has allowed for a run or a conversation, by flags or by answers. */
export class Consent {
  readonly #options: ConsentOptions;
  readonly #granted = new Set<string>();
  /** By site, the undeclared tools that were listed when all of its writes were allowed. */
  readonly #sites = new Map<string, Set<string>>();
  readonly #previews = new Set<string>();
  readonly #announced = new Set<string>();

  constructor(options: ConsentOptions = {}) {
    checkFlags(options);
    this.#options = options;
  }

  readonly policy: Policy = async (proposal, signal) => {
    const { ask, askAlways, askAboutWrite } = this.#options;
    const subject = { ...proposal, url: proposal.call.url };
    if (proposal.movedFrom !== undefined) this.withdraw();
    const held = { ask: askAboutWrite?.(proposal) };
    const asRead = proposal.effect === 'read' && held.ask ? held : true;
    // An earlier answer does not cover the repeat of a call that may have acted.
    const { yes, rehearse } = this.#options;
    const mustAsk = askAlways?.() || (proposal.repeat?.keepsKey === false && !yes && !rehearse);
    const standing = this.standing(subject);
    if (typeof standing !== 'string' && !(ask && mustAsk)) {
      if (proposal.effect === 'undeclared' && !standing.as) this.#announce(proposal);
      return standing.as ? standing : asRead;
    }
    if (!ask) return this.#denial(subject, standing as string);

    const isApprovedByNow = (): boolean => !mustAsk && this.#isGranted(subject);
    const question = { ...this.#question(proposal), isApprovedByNow };
    const answer = await ask(question, signal);
    if (answer === 'deny') return 'The user denied this call.';
    if (allowsBlanket(proposal)) this.#remember(question, answer);
    return answer === 'held' ? held : asRead;
  };

  /** The terms on which a tool runs with no question, or else why it does not, in words that follow its name. */
  standing(subject: Subject): Permit | string {
    const { tool, effect, wasCaught } = subject;
    const { yes, allowIrreversible, rehearse, named = [] } = this.#options;
    if (effect === 'read' || this.#isGranted(subject)) return {};
    const needsName = this.#needsName(subject);
    const needsFlag = mayBeIrreversible(effect) && !allowIrreversible;
    // `yes` is for the writes that the user knew of, and they took this tool for a read.
    const staysGuarded = wasCaught && !(yes && named.includes(tool.name));
    if (yes && !needsName && !needsFlag) return staysGuarded ? { as: 'read' } : {};
    if (rehearse && !needsFlag) return { as: wasCaught ? 'read' : 'rehearsal' };
    if (this.#options.unapproved) return this.#options.unapproved;

    const missing = rehearse
      ? ['--allow-irreversible']
      : [!yes && '--yes', needsFlag && '--allow-irreversible', needsName && `--tool ${tool.name}`];
    const where = this.#options.usersBrowser
      ? ' in your own browser'
      : ' on a site that is not on this machine';
    return `${EFFECT_WORDS[effect]}, so it needs ${missing.filter(Boolean).join(' ')}${needsName && !rehearse ? where : ''}`;
  }

  /** Approves a tool's calls, for as long as it has this effect and its page is on this route. */
  grant(subject: Subject): void {
    this.#granted.add(grantKey(subject));
  }

  get rehearses(): boolean {
    return this.#options.rehearse === true;
  }

  /** Whether any write or dry run would now start without a question. */
  get isGiven(): boolean {
    return this.#granted.size + this.#sites.size + this.#previews.size > 0;
  }

  withdraw(): void {
    for (const allowed of [this.#granted, this.#sites, this.#previews]) allowed.clear();
  }

  #isGranted(subject: Subject): boolean {
    const { tool, effect, wasCaught } = subject;
    if (this.#granted.has(grantKey(subject))) return true;
    // An undeclared tool could be a checkout, so approving a site covers only those listed then.
    const listed = this.#sites.get(tool.origin);
    if (!listed || wasCaught) return false;
    return effect === 'write' || (effect === 'undeclared' && listed.has(tool.name));
  }

  #needsName({ tool, url }: Subject): boolean {
    const { madeUp, usersBrowser, named = [] } = this.#options;
    if (!madeUp || named.includes(tool.name)) return false;
    return usersBrowser || ![tool.origin, originOf(url) ?? tool.origin].every(isOnThisMachine);
  }

  #denial({ tool, effect, wasCaught }: Subject, reason: string): string {
    const { madeUp, rehearse } = this.#options;
    if (wasCaught) {
      return `Not approved: ${tool.name} is marked as a read, but it tried to write, so it now needs approval.`;
    }
    if (madeUp || rehearse) return `Not approved: ${tool.name} ${reason}.`;
    if (!mayBeIrreversible(effect)) return 'Not approved: a write needs --yes.';
    const kind = effect === 'unknown' ? 'a call whose effect is unknown' : 'an irreversible call';
    return `Not approved: ${kind} needs --yes and --allow-irreversible.`;
  }

  #announce({ tool: { origin }, undeclaredOnSite }: Proposal): void {
    const { yes, onUndeclared } = this.#options;
    if (!yes || !onUndeclared) return;
    const keyOf = (name: string): string => toolKey({ origin, name });
    const names = undeclaredOnSite().filter((name) => !this.#announced.has(keyOf(name)));
    for (const name of names) this.#announced.add(keyOf(name));
    if (names.length > 0) onUndeclared(names);
  }

  #question(proposal: Proposal): Omit<Question, 'isApprovedByNow'> {
    const key = toolKey(proposal.tool);
    return {
      ...proposal,
      covers: proposal.undeclaredOnSite(),
      previewsAllowed: !this.#options.askAlways?.() && this.#previews.has(key),
      allowPreviews: (allowed) => void this.#previews[allowed ? 'add' : 'delete'](key),
    };
  }

  #remember(question: Question, answer: Answer): void {
    const { tool, call, covers, wasCaught } = question;
    if (answer === 'tool' || (answer === 'site' && wasCaught))
      this.grant({ ...question, url: call.url });
    if (answer !== 'site') return;
    this.#sites.set(tool.origin, new Set([...(this.#sites.get(tool.origin) ?? []), ...covers]));
  }
}

/** The line to print before the first made-up call of these writes. */
export function describeWrites(names: readonly string[], mostCalls: number): string {
  const limit = mostCalls === 1 ? 'once' : `${mostCalls} times`;
  return `Calling these writes with made-up input, at most ${limit} each: ${names.join(', ')}`;
}

const EFFECT_WORDS: Record<Exclude<EffectLabel, 'read'>, string> = {
  write: 'is a write',
  irreversible: 'is irreversible',
  undeclared: 'declares no effect',
  unknown: 'has an unknown effect until its page reloads',
};

function grantKey({ tool, effect, url }: Subject): string {
  return JSON.stringify([toolKey(tool), mayBeIrreversible(effect) && effect, placeOfPage(url)]);
}

function isOnThisMachine(origin: string): boolean {
  return origin === FILE_ORIGIN || (originOf(origin) !== undefined && isLoopback(origin));
}

export function describeUndeclared(names: readonly string[]): string {
  return `--yes also approves these tools, which declare no effect: ${names.join(', ')}`;
}
