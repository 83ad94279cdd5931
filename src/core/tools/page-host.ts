import type { ObservedCall, ToolHost } from './host.ts';

/** A host that is a real page, where other agents call tools too. */
export interface PageHost extends ToolHost {
  onObservedCall(listener: (call: ObservedCall) => void): () => void;
}
