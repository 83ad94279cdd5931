import type { WireTool } from '../../core/protocol/messages.ts';
import type { Entry, PageCall } from '../catalog.ts';
import { snapshotOf, type Snapshot } from '../descriptor.ts';
import { startedLate } from '../lifecycle.ts';
import { executeThrough, type ModelContext, type ToolFields } from './context-api.ts';
import { callForm } from './form-calls.ts';
import { describeForm } from './forms.ts';
import { endWith } from './handler.ts';

export interface Listing {
  context: ModelContext;
  source: 'imperative' | 'polyfill';
  /** The API gives schemas as JSON text, so it is of the generation that takes input as text too. */
  wantsText: boolean;
}

/** A tool known only from the API's list: a form, or one registered before the probe came. */
export class ListedTool implements Entry {
  readonly name: string;
  readonly #listing: Listing;
  readonly #fields: ToolFields;
  readonly #form?: HTMLFormElement;
  readonly #snapshot: Snapshot;

  constructor(listing: Listing, fields: ToolFields, form: HTMLFormElement | undefined) {
    this.name = fields.name as string;
    this.#listing = listing;
    this.#fields = fields;
    this.#form = form;
    this.#snapshot = snapshotOf(fields);
  }

  isSameAs(other: ListedTool): boolean {
    return this.#form === other.#form && this.#snapshot.descriptor === other.#snapshot.descriptor;
  }

  describe(): Omit<WireTool, 'id'> {
    return this.#form
      ? { ...this.#snapshot, source: 'declarative', form: describeForm(this.#form) }
      : { ...this.#snapshot, source: this.#listing.source, partial: startedLate || undefined };
  }

  run(call: PageCall): void {
    const { context, wantsText } = this.#listing;
    const start = (): Promise<unknown> => executeThrough(context, this.#fields, call, wantsText);
    if (this.#form) callForm(this.#form, call, start);
    else endWith(call, start());
  }
}
