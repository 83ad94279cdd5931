import type { RecorderOrders } from '../../src/core/tools/recording.ts';
import { listen } from '../../src/page/channel.ts';
import { record } from '../../src/page/record/recorder.ts';

// The orders come from the relay, once the panel has connected.
const waiting = new AbortController();
listen(
  'start-recorder',
  (orders) => {
    waiting.abort();
    record(JSON.parse(orders as string) as RecorderOrders);
  },
  waiting.signal,
);
