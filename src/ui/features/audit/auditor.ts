import { createStore, type StoreApi } from 'zustand';
import { messageOf } from '../../../core/base/errors.ts';
import { audit, type AuditFinding, type Snapshot } from '../../../core/runs/lint/audit.ts';
import { pause } from '../../../core/base/pause.ts';
import { listTools } from '../../../core/tools/host.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { afterPaint } from '../../waits.ts';
import { perPanel, type Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';
import { auditSettingsOf } from './audit-settings.ts';
import { baselineIn, baselinesOf, contractOf } from './baselines.ts';
import { PageReader } from './page-reader.ts';
import { driftIn, marksOf, type Marks, type Report } from './report.ts';
import { WorkerLinter } from './worker-linter.ts';

/** The pause between passes. The next pass takes all changes at once, and no change delays it. */
const PAUSE_MS = 100;

interface AuditState {
  marks?: Marks;
  report?: Report;
  failure?: string;
}

/**
 * Lints what is visible of the active tab: the tools whose rows are in view, or everything,
 * including markup, while the Audit tab is open.
 */
class Auditor {
  readonly state: StoreApi<AuditState> = createStore<AuditState>(() => ({}));
  readonly #panel: Panel;
  readonly #linter = new WorkerLinter();
  readonly #marked = new Set<Tool>();
  #followed?: { tab: Tab; unsubscribe: () => void };
  #reader?: PageReader;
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
    const reader = new PageReader(tab, this.#refresh);
    this.#reader = reader;
    this.#follow(tab);
    return () => {
      reader.stop();
      this.#reader = undefined;
      this.state.setState(({ report }) => ({ report: report && { ...report, pending: true } }));
    };
  }

  /** The report may be a moment old, so what is about to be saved is compared afresh. */
  async breakingChanges(snapshot: Snapshot): Promise<AuditFinding[]> {
    const grading = auditSettingsOf(this.#panel).getState();
    return driftIn(await audit(snapshot, grading, this.#linter, [])).breaking;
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
    await Promise.all([auditSettingsOf(this.#panel).loaded, baselinesOf(this.#panel).loaded]);
    // Let the rows paint first, so that one pass serves all of them.
    await afterPaint();
    while (this.#stale && (this.#reader || this.#marked.size > 0)) {
      this.#stale = false;
      this.state.setState(await this.#pass().catch((error) => ({ failure: messageOf(error) })));
      await pause(PAUSE_MS);
    }
    this.#running = false;
  }

  async #pass(): Promise<AuditState> {
    const [{ tab }, reader] = [this.#followed!, this.#reader];
    const frames = tab.host.frames();
    const grading = auditSettingsOf(this.#panel).getState();
    const comparedWith = baselineIn(baselinesOf(this.#panel).getState(), frames);
    const baseline = comparedWith && contractOf(comparedWith);
    // The icons in the tool list need no markup, and a missing tool has no row for one.
    const snapshot = reader?.snapshot(frames, baseline) ?? { frames, baseline, pending: true };
    const tools = reader ? listTools(frames) : [...this.#marked];
    const result = await audit(snapshot, grading, this.#linter, tools);
    const marked = { marks: marksOf(tab, result.findings), failure: undefined };
    if (!reader) return marked;
    const [{ cost }, { pending }] = [this.#linter, snapshot];
    return { ...marked, report: { ...result, tab, frames, cost, comparedWith, pending } };
  }
}

export const auditorOf = perPanel((panel) => new Auditor(panel));
