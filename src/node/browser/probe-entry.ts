import { ownOrigin } from '../../page/builtins.ts';
import { listen } from '../../page/channel.ts';
import { startProbe } from '../../page/probe.ts';

export interface ProbeSetup {
  /** The global function that Playwright gives every frame. */
  binding: string;
  /** Known to trusted documents alone, so no other can speak through the binding. */
  secret: string;
  origins: string[];
}

/** The CLI's counterpart of the extension's relay. A `null` chunk announces a new document. */
export function start({ binding, secret, origins }: ProbeSetup): void {
  const send = Reflect.get(window, binding) as (secret: string, chunk: unknown) => Promise<void>;
  Reflect.deleteProperty(window, binding);
  if (!origins.includes(ownOrigin)) return;

  const tell = (chunk: unknown): void => void send(secret, chunk).catch(() => {});
  const retired = startProbe({ hostSeesRequests: true });
  if (!retired) return;
  listen('from-probe', (chunk) => typeof chunk === 'string' && tell(chunk), retired);
  tell(null);
}
