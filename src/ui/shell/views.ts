import { lazy, type ComponentType } from 'react';
import type { ViewName } from '../panel.ts';

const found = import.meta.glob<{ default: ComponentType }>('../features/*/*View.tsx');

export const VIEWS = (['Tools', 'Prompt', 'Log', 'Audit', 'Evals'] as const).flatMap((label) => {
  const name = label.toLowerCase() as ViewName;
  const load = found[`../features/${name}/${label}View.tsx`];
  return load ? [{ name, label, View: lazy(load) }] : [];
});
