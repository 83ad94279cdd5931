import { expect as baseExpect, test as base, type Expect } from '@playwright/test';
import { attach, type AttachOptions, type Session } from '../node/index.ts';
import { withWebMcp } from './launch-options.ts';
import { traceCalls } from './trace-calls.ts';
import { matchers } from './matchers.ts';

export type * from '../node/types.ts';
export type { ContractOptions, PassCheckOptions, PassLintOptions } from './matchers.ts';

export interface ToolscopeFixtures {
  /** A session on `page`. */
  tools: Session;
  /** The options of `attach`. Set them with `test.use`, or in the config's `use`. */
  toolsOptions: AttachOptions;
}

const SESSION = Symbol('toolscope');
type WithSession = { [SESSION]?: Session };

/** Playwright's `test`, with WebMCP on in its browser and a `tools` fixture. */
export const test = base.extend<ToolscopeFixtures>({
  launchOptions: [
    // The `channel` fixture depends on this one, so the config is asked instead.
    async ({ launchOptions, browserName }, provide, { project }) =>
      provide(
        browserName === 'chromium'
          ? await withWebMcp(launchOptions, project.use.channel)
          : launchOptions,
      ),
    { scope: 'worker' },
  ],
  toolsOptions: [{}, { option: true }],
  // The probe must be there before any hook navigates, or it would miss the registrations.
  page: async ({ page, toolsOptions }, provide) => {
    const session = await attach(page, toolsOptions);
    traceCalls(session);
    await provide(Object.assign(page, { [SESSION]: session }));
    await session.close();
  },
  tools: ({ page }, provide) => provide((page as WithSession)[SESSION]!),
});

/** Playwright's `expect`, with matchers for a session. */
export const expect: Expect<typeof matchers> = baseExpect.extend(matchers);
