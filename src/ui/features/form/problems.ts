import { useEffect, useRef, useState } from 'react';
import { createStore, type StoreApi } from 'zustand';
import { messageOf } from '../../../core/base/errors.ts';
import { fromPointer } from '../../../core/base/json/pointer.ts';
import { ownValue, type Json, type Problem } from '../../../core/base/json/value.ts';
import { BLANK_ROW, type Reading } from '../../../core/calls/form/read.ts';
import type { SchemaJobs } from '../../../core/tools/schema/jobs.ts';
import { usePanel } from '../../hooks.ts';
import { schemaJobsOf } from '../../workers/schema-jobs.ts';

const PAUSE_MS = 300;
const MOST_PROBLEMS = 500;

export type Problems = StoreApi<Problem[]>;

/**
 * The problems to show, checked whenever the user pauses. Missing values count only after an
 * attempt to run. The first check also starts the worker, so that Run need not wait for it.
 */
export function useProblems(schema: Json, reading: Reading, attempted: boolean): Problems {
  const jobs = schemaJobsOf(usePanel());
  const [problems] = useState(() => createStore<Problem[]>(() => []));
  const checked = useRef<Reading>(undefined);
  // One check at a time, or slow ones would pile up in front of Run.
  const queue = useRef(Promise.resolve());

  useEffect(() => {
    let isCurrent = true;
    const check = async (): Promise<void> => {
      if (!isCurrent) return;
      const found = await problemsOf(jobs, schema, reading);
      const shown = attempted ? found : found.filter((problem) => !isMissing(problem, reading));
      if (isCurrent) showProblems(problems, shown);
    };
    const isTyping = checked.current !== undefined && checked.current !== reading;
    checked.current = reading;
    const timer = setTimeout(
      () => (queue.current = queue.current.then(check)),
      isTyping ? PAUSE_MS : 0,
    );
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [jobs, schema, reading, attempted, problems]);

  return problems;
}

export function showProblems(problems: Problems, shown: Problem[]): void {
  problems.setState(shown.slice(0, MOST_PROBLEMS), true);
}

async function problemsOf(
  jobs: SchemaJobs,
  schema: Json,
  { value, unreadable }: Reading,
): Promise<Problem[]> {
  if (value === undefined) return unreadable;
  const invalid = await jobs
    .validate(schema, value)
    .catch((error: unknown) => [
      { pointer: '', message: `The arguments could not be checked. ${messageOf(error)}` },
    ]);
  const explained = new Set(unreadable.map(({ pointer }) => pointer));
  return [...unreadable, ...invalid.filter(({ pointer }) => !explained.has(pointer))];
}

function isMissing(problem: Problem, { value, unreadable }: Reading): boolean {
  if (unreadable.includes(problem)) return problem.message === BLANK_ROW;
  const held = fromPointer(problem.pointer).reduce(
    (at, key) => (Array.isArray(at) ? at[Number(key)] : ownValue(at, key)),
    value,
  );
  return held === undefined;
}
