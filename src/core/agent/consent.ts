import { mayBeIrreversible } from '../tools/effect.ts';
import { toolKey } from '../tools/tool.ts';
import type { Policy, Proposal } from './policy.ts';

/** `tool` and `site` approve this write, and later ones of that tool or on that site. */
export type Answer = 'deny' | 'once' | 'tool' | 'site';

/** A proposed call, as it is shown to the user for approval. */
export interface Question extends Proposal {
  /** The undeclared tools that the answer `site` would cover. Show them with that choice. */
  covers: string[];
  /** The user has allowed this tool's dry runs to start automatically. */
  previewsAllowed: boolean;
  allowPreviews: (allowed: boolean) => void;
}

/** Shows a question until it is answered, or until the signal aborts. */
export type Ask = (question: Question, signal: AbortSignal) => Promise<Answer>;

/** Whether the user may approve later calls along with this one. */
export function allowsBlanket({ effect }: Proposal): boolean {
  return effect !== 'read' && !mayBeIrreversible(effect);
}

/** What the user has allowed, for one conversation. Only their own answers add to it. */
export class Consent {
  readonly #tools = new Set<string>();
  readonly #sites = new Set<string>();
  readonly #previews = new Set<string>();

  /** With `askAlways`, the user is asked about every call, even a read. */
  policy(ask: Ask, askAlways: () => boolean = () => false): Policy {
    return async (proposal, signal) => {
      if (!askAlways() && this.#allows(proposal)) return true;
      const question = this.#question(proposal, askAlways());
      const answer = await ask(question, signal);
      if (answer === 'deny') return 'The user denied this call.';
      if (allowsBlanket(proposal)) this.#remember(question, answer);
      return true;
    };
  }

  /** Whether any write or dry run would now start without a question. */
  get isGiven(): boolean {
    return this.#tools.size + this.#sites.size + this.#previews.size > 0;
  }

  withdraw(): void {
    for (const allowed of [this.#tools, this.#sites, this.#previews]) allowed.clear();
  }

  #allows({ tool, effect, repeat, movedFrom }: Proposal): boolean {
    if (effect === 'read') return true;
    if (mayBeIrreversible(effect)) return false;
    // An earlier approval covers neither a repeated call nor a page that changed unexpectedly.
    if (repeat?.keepsKey === false || movedFrom !== undefined) return false;
    if (this.#tools.has(toolKey(tool))) return true;
    // An undeclared tool could be a checkout, so approving a site covers only the tools listed
    // then.
    return effect === 'write' && this.#sites.has(tool.origin);
  }

  #question(proposal: Proposal, askAlways: boolean): Question {
    const key = toolKey(proposal.tool);
    return {
      ...proposal,
      covers: proposal.undeclaredOnSite(),
      previewsAllowed: !askAlways && this.#previews.has(key),
      allowPreviews: (allowed) => void this.#previews[allowed ? 'add' : 'delete'](key),
    };
  }

  #remember({ tool, covers }: Question, answer: Answer): void {
    if (answer === 'tool') this.#tools.add(toolKey(tool));
    if (answer !== 'site') return;
    this.#sites.add(tool.origin);
    for (const name of covers) this.#tools.add(toolKey({ origin: tool.origin, name }));
  }
}
