import type { Frame as BrowserFrame, Page, Response } from 'playwright-core';
import { submitForm } from '../../core/calls/host/submit-form.ts';
import { ProbedPage } from '../../core/calls/host/probed-page.ts';
import type { TabGuard } from '../../core/calls/host/tab-guard.ts';
import type { Json } from '../../core/base/json/value.ts';
import { READ_LIMIT_MS } from '../../core/runs/lint/markup.ts';
import type { MarkupReader } from '../../core/runs/lint/read-markup.ts';
import type { Execution, Frame, HostCallOptions, StoredValue } from '../../core/tools/host.ts';
import type { Tool } from '../../core/tools/tool.ts';
import { TabNetwork, type TabSetting } from './guard/tab-network.ts';
import { markupReader } from './markup.ts';

export interface TabHostOptions extends TabSetting {
  loadTimeout?: number;
  settleTimeout?: number;
  /** Submits a form that waits for its user. */
  submit?: boolean;
}

/** The host of a Playwright page. Nobody sits in front of it, and it knows where it was sent. */
export class TabHost extends ProbedPage {
  readonly markup: MarkupReader;
  readonly #page: Page;
  readonly #submits: boolean;
  readonly #responseOf: (frameId: string) => Response | undefined;
  readonly #frameOf: (frameId: string) => BrowserFrame | undefined;
  #detour?: { url: string; message: string };
  #shown?: { from: readonly Frame[]; frames: readonly Frame[] };

  constructor(
    page: Page,
    options: TabHostOptions,
    frameOf: (frameId: string) => BrowserFrame | undefined,
    responseOf: (frameId: string) => Response | undefined,
  ) {
    const { settleTimeout: settleMs, attended, keepsStorage } = options;
    const network = (guard: TabGuard): TabNetwork => new TabNetwork(page, guard, options);
    super({ settleMs, attended, keepsStorage, network });
    this.#submits = options.submit ?? false;
    this.#page = page;
    this.#frameOf = frameOf;
    this.#responseOf = responseOf;
    this.markup = markupReader(frameOf, Math.min(READ_LIMIT_MS, options.loadTimeout ?? Infinity));
  }

  /** Adds a gap for as long as the page stays at this address, which is not the one asked for. */
  setDetour(detour: { url: string; message: string } | undefined): void {
    this.#detour = detour;
    this.#shown = undefined;
  }

  override frames(): readonly Frame[] {
    const from = super.frames();
    const [top, ...others] = from;
    if (!top || top.url !== this.#detour?.url) return from;
    if (this.#shown?.from !== from) {
      const notices = [...top.notices, this.#detour.message];
      this.#shown = { from, frames: [{ ...top, notices }, ...others] };
    }
    return this.#shown.frames;
  }

  /** The browser also has the cookies that no script can read. */
  override async stored(): Promise<StoredValue[]> {
    const hosts = this.frames().flatMap(({ url }) => URL.parse(url)?.hostname ?? []);
    const isOurs = ({ domain }: { domain: string }): boolean =>
      hosts.some((host) => `.${host}`.endsWith(domain.replace(/^\.?/, '.')));
    const jar = this.#page
      .context()
      .cookies()
      .catch(() => []);
    const [stored, cookies] = await Promise.all([super.stored(), jar]);
    return [...stored, ...cookies.filter(isOurs)];
  }

  override async html(url: string): Promise<string | undefined> {
    const responses = this.frames().flatMap(
      ({ id, status }) => (status === 'ready' && this.#responseOf(id)) || [],
    );
    const response = responses.find((each) => each.url() === url);
    return (await response?.text().catch(() => undefined)) ?? super.html(url);
  }

  override call(tool: Tool, args: Json, options: HostCallOptions): Promise<Execution> {
    if (!this.#submits) return super.call(tool, args, options);
    const onWaiting = (waiting: boolean): void => {
      if (!waiting) return options.onWaiting?.(false);
      this.#submit(tool).catch(() => options.onWaiting?.(true));
    };
    return super.call(tool, args, { ...options, onWaiting });
  }

  async #submit({ frameId, name }: Tool): Promise<void> {
    await this.#frameOf(frameId)!.locator('form[toolname]').evaluateAll(submitForm, name);
  }
}
