import { messageOf } from '../../core/base/errors.ts';
import { TimeLimitError, type Jobs, type TimeLimited } from '../../core/base/time-limit.ts';

type Request = { job: string; input: unknown[] };
type Reply = { value: unknown } | { error: string };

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
 * Runs jobs one at a time in a worker, which is replaced when a job passes the time limit. The limit
 * does not count the worker's start, or the wait for earlier jobs.
 */
export class JobWorker<Offered extends Jobs> {
  readonly #create: () => Worker;
  readonly #limitMs: number;
  #worker?: Worker;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(create: () => Worker, limitMs: number) {
    this.#create = create;
    this.#limitMs = limitMs;
  }

  job<Name extends keyof Offered & string>(job: Name): TimeLimited<Offered[Name]> {
    return (...input) => {
      const result = this.#queue.then(() => this.#send({ job, input }));
      this.#queue = result.catch(() => {});
      return result as Promise<ReturnType<Offered[Name]>>;
    };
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
      if (limitMs) timer = setTimeout(() => end(new TimeLimitError(limitMs)), limitMs);
    }).finally(() => clearTimeout(timer));
  }
}
