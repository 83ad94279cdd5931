import { useMemo, useState } from 'react';
import type { PatternTest } from '../../../core/tools/schema/merged.ts';
import type { SchemaJobs } from '../../../core/tools/schema/jobs.ts';
import { usePanel } from '../../hooks.ts';
import { schemaJobsOf } from '../../workers/schema-jobs.ts';

const MOST_ANSWERS = 20_000;

/** Answers from memory, and asks the worker what it does not know yet. */
class PatternAnswers {
  readonly #known = new Map<string, boolean>();
  /**
   * Each pattern's last answer, used as a guess so that fields do not flicker as the user types.
   */
  readonly #latest = new Map<string, boolean>();
  readonly #endless = new Set<string>();
  readonly #jobs: SchemaJobs;
  readonly #onCorrection: () => void;
  #queue = Promise.resolve();

  constructor(jobs: SchemaJobs, onCorrection: () => void) {
    this.#jobs = jobs;
    this.#onCorrection = onCorrection;
  }

  test(pattern: string, text: string): boolean {
    const question = JSON.stringify([pattern, text]);
    if (!this.#known.has(question) && this.#known.size < MOST_ANSWERS) {
      this.#known.set(question, this.#latest.get(pattern) ?? false);
      this.#queue = this.#queue.then(() => this.#ask(question, pattern, text));
    }
    return this.#known.get(question) ?? false;
  }

  async #ask(question: string, pattern: string, text: string): Promise<void> {
    if (this.#endless.has(pattern)) return;
    const answer = await this.#jobs.matches(pattern, text).catch(() => !this.#endless.add(pattern));
    this.#latest.set(pattern, answer);
    if (this.#known.get(question) === answer) return;
    this.#known.set(question, answer);
    this.#onCorrection();
  }
}

/**
 * Tests a page's patterns off this thread. It returns a new function whenever a guess was wrong.
 */
export function usePatternTest(): PatternTest {
  const jobs = schemaJobsOf(usePanel());
  const [corrections, setCorrections] = useState(0);
  const [answers] = useState(() => new PatternAnswers(jobs, () => setCorrections((n) => n + 1)));
  // oxlint-disable-next-line react-hooks/exhaustive-deps -- a new identity redraws the fields
  return useMemo(() => answers.test.bind(answers), [answers, corrections]);
}
