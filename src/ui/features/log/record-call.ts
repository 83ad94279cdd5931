import type { CallRecord } from '../../../core/calls/record.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import type { Panel } from '../../panel.ts';

/** Takes every call that ends, whoever made it. */
export function recordCall(_panel: Panel, _record: CallRecord, _tool: Tool): void {}
