import { createStore, type StoreApi } from 'zustand';
import { messageOf } from '../../../core/errors.ts';
import { listTools } from '../../../core/tools/host.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { afterPaint } from '../../after-paint.ts';
import { perPanel, type Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';
import { auditSettingsOf, baselinesOf, siteOf } from './audit-settings.ts';
import { MarkupWatcher } from './markup-watcher.ts';
import { pause } from './pause.ts';
import { marksOf, type Marks, type Report } from './report.ts';
import { takeSnapshot } from './snapshot.ts';
import { WorkerLinter } from './worker-linter.ts';

/** Between passes. Changes meanwhile are taken together, and none puts a pass off. */
const PAUSE_MS = 100;

interface AuditState {
  marks?: Marks;
  report?: Report;
  failure?: string;
}

/**
 * Lints as much of the active tab as is on show: the tools whose rows are in view, or everything,
 * markup included, while the Audit tab is open.
 */
class Auditor {
  readonly state: StoreApi<AuditState> = createStore<AuditState>(() => ({}));
  readonly #panel: Panel;
  readonly #linter = new WorkerLinter();
  readonly #marked = new Set<Tool>();
  #followed?: { tab: Tab; unsubscribe: () => void };
  #markup?: MarkupWatcher;
  #stale = false;
  #running = false;

  constructor(panel: Panel) {
    this.#panel = panel;
    auditSettingsOf(panel).subscribe(this.#refresh);
    baselinesOf(panel).subscribe(this.#refresh);
  }

  /** Keeps one tool's mark up to date, until the returned function is called. */
  mark(tab: Tab, tool: Tool): () => void {
    this.#marked.add(tool);
    this.#follow(tab);
    return () => this.#marked.delete(tool);
  }

  /** Keeps the report up to date, until the returned function is called. */
  audit(tab: Tab): () => void {
    const markup = new MarkupWatcher(this.#panel.services.markup, tab, this.#refresh);
    this.#markup = markup;
    this.#follow(tab);
    return () => {
      markup.stop();
      this.#markup = undefined;
      this.state.setState(({ report }) => ({ report: report && { ...report, partial: true } }));
    };
  }

  #follow(tab: Tab): void {
    if (this.#followed?.tab !== tab) {
      this.#followed?.unsubscribe();
      this.#followed = { tab, unsubscribe: tab.host.subscribe(this.#refresh) };
    }
    this.#refresh();
  }

  readonly #refresh = (): void => {
    this.#stale = true;
    if (!this.#running) void this.#run();
  };

  async #run(): Promise<void> {
    this.#running = true;
    await auditSettingsOf(this.#panel).loaded;
    // The rows of one paint ask together, and that paint comes first.
    await afterPaint();
    while (this.#stale && (this.#markup || this.#marked.size > 0)) {
      this.#stale = false;
      this.state.setState(await this.#pass().catch((error) => ({ failure: messageOf(error) })));
      await pause(PAUSE_MS);
    }
    this.#running = false;
  }

  async #pass(): Promise<AuditState> {
    const [{ tab }, watcher] = [this.#followed!, this.#markup];
    const frames = tab.host.frames();
    const grading = auditSettingsOf(this.#panel).getState();
    const baseline = baselinesOf(this.#panel).getState()[siteOf(frames)]?.contract;
    const { page, rulesOff, partial, gaps } = takeSnapshot(frames, watcher, baseline);
    const tools = watcher ? listTools(frames) : [...this.#marked];
    const [own, whole] = await Promise.all([
      this.#linter.tools(tools, grading),
      this.#linter.page(page, { ...grading, rules: { ...grading.rules, ...rulesOff } }),
    ]);
    const findings = [...whole.findings, ...own];
    const marked = { marks: marksOf(tab, findings), failure: undefined };
    if (!watcher) return marked;
    return {
      ...marked,
      report: { tab, frames, findings, cost: whole.cost, baseline, partial, gaps },
    };
  }
}

export const auditorOf = perPanel((panel) => new Auditor(panel));
