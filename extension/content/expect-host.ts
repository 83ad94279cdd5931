import { emit } from '../../src/page/channel.ts';

emit('expect-host');
