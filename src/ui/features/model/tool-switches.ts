import { createStore } from 'zustand';
import { perPanel } from '../../panel.ts';

/** The tools that no model is offered, in Prompt or in Evals, by `toolKey`. */
export const switchedOffTools = perPanel(() => createStore<ReadonlySet<string>>(() => new Set()));
