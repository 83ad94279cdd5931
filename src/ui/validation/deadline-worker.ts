import { messageOf } from '../../core/errors.ts';

/** The functions that a worker offers. Arguments and results cross as structured clones. */
type Jobs = Record<string, (...input: never[]) => unknown>;

type Request = { job: string; input: unknown[] };
type Reply = { value: unknown } | { error: string };

export class DeadlineError extends Error {
  override name = 'DeadlineError';
}

/** The worker's side: call it once, at the end of the worker's entry file. */
export function serveJobs(jobs: Jobs): void {
  addEventListener('message', ({ data: { job, input } }: MessageEvent<Request>) => {
    try {
      postMessage({ value: jobs[job]!(...(input as never[])) } satisfies Reply);
    } catch (error) {
      postMessage({ error: messageOf(error) } satisfies Reply);
    }
  });
  postMessage({ value: 'ready' } satisfies Reply);
}

/**
 * Runs jobs that may never finish, one at a time, in a worker that is ended and replaced when one
 * passes its deadline. Neither the worker's start nor the wait for earlier jobs counts against it.
 */
export class DeadlineWorker<Offered extends Jobs> {
  readonly #create: () => Worker;
  readonly #limitMs: number;
  #worker?: Worker;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(create: () => Worker, limitMs: number) {
    this.#create = create;
    this.#limitMs = limitMs;
  }

  /** Rejects with a `DeadlineError` at the limit, or with what the job threw. */
  run<Job extends keyof Offered & string>(
    job: Job,
    ...input: Parameters<Offered[Job]>
  ): Promise<ReturnType<Offered[Job]>> {
    const result = this.#queue.then(() => this.#send({ job, input }));
    this.#queue = result.catch(() => {});
    return result as Promise<ReturnType<Offered[Job]>>;
  }

  async #send(request: Request): Promise<unknown> {
    if (!this.#worker) {
      this.#worker = this.#create();
      await this.#nextReply(this.#worker);
    }
    this.#worker.postMessage(request);
    const reply = await this.#nextReply(this.#worker, this.#limitMs);
    if ('error' in reply) throw new Error(reply.error);
    return reply.value;
  }

  #nextReply(worker: Worker, limitMs?: number): Promise<Reply> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    return new Promise<Reply>((resolve, reject) => {
      const end = (error: Error): void => {
        worker.terminate();
        this.#worker = undefined;
        reject(error);
      };
      worker.onmessage = ({ data }: MessageEvent<Reply>) => resolve(data);
      worker.onerror = ({ message }) => end(new Error(message || 'The worker did not start.'));
      if (limitMs) timer = setTimeout(() => end(new DeadlineError('Out of time')), limitMs);
    }).finally(() => clearTimeout(timer));
  }
}
