import { describeRealWrites, type RealWrite } from '../core/calls/trace/real-writes.ts';
import { plainLine, report } from './output.ts';

/** Lists the real writes on stderr, for a report whose format has no place for them. */
export function reportWrites(writes: readonly RealWrite[]): void {
  for (const line of describeRealWrites(writes)) report(plainLine(line));
}
