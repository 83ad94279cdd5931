import { startProbe } from '../../src/page/probe.ts';

startProbe({ hostSeesRequests: false });
