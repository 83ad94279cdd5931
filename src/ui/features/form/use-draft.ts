import { useEffect, useLayoutEffect, useMemo } from 'react';
import { useStore } from 'zustand';
import type { Json } from '../../../core/base/json/value.ts';
import { newDraft, type Draft } from '../../../core/calls/form/draft.ts';
import { entryOf } from '../../../core/calls/form/entry.ts';
import { initialEntry } from '../../../core/calls/form/initial.ts';
import { argumentsSchema, type Tool } from '../../../core/tools/tool.ts';
import { usePanel } from '../../hooks.ts';
import { draftsOf, type OpenDraft } from './drafts.ts';

const AN_OBJECT = { type: 'object' };

/** Arguments are an object, whether or not their schema says so. */
export function rootSchemas(root: Json): Json[] {
  return [root, AN_OBJECT];
}

export function blankDraft(tool: Tool): Draft {
  const root = argumentsSchema(tool);
  const entry = initialEntry({ root, test: () => false }, rootSchemas(root), true);
  return newDraft(tool, entry ?? entryOf({}));
}

export function useDraft(tool: Tool): OpenDraft & { draft: Draft } {
  const drafts = draftsOf(usePanel());
  const open = useStore(drafts.of(tool));
  const { generation, offered } = open;
  // oxlint-disable-next-line react-hooks/exhaustive-deps -- a reset makes a fresh key
  const blank = useMemo(() => blankDraft(tool), [tool, generation]);
  const draft = open.draft ?? blank;

  useLayoutEffect(() => {
    if (!offered) return;
    drafts.overwrite(tool, draft, offered.unansweredKey ? offered : newDraft(tool, offered.entry));
  }, [drafts, tool, draft, offered]);

  useEffect(() => {
    addEventListener('pagehide', drafts.save);
    return () => {
      removeEventListener('pagehide', drafts.save);
      drafts.save();
    };
  }, [drafts]);

  return { ...open, draft };
}
