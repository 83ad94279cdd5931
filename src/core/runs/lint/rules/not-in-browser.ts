import { isMissingInBrowser } from '../../../tools/clients/reach.ts';
import { OLD_API_BESIDE_TOOLS } from '../../../tools/why-no-tools.ts';
import type { Rule } from '../rule.ts';

export const notInBrowser: Rule = {
  id: 'not-in-browser',
  recommended: 'warning',
  strict: 'error',
  finds:
    'A tool that only a polyfill holds in a browser that has WebMCP, and code that needs `navigator.modelContext`, which Chrome has removed. `window.__agentTools` passes.',
  why: "The browser's own agent reads `document.modelContext`, so it does not get these tools.",
  fix: 'Write `const life = new AbortController(); document.modelContext?.registerTool(tool, {signal: life.signal})`, and `life.abort()` in the place of `unregisterTool`. Install a polyfill only if `document.modelContext` is missing.',
  checkPage({ frames, pending }, report) {
    const hasTools = frames.some(({ tools }) => tools.length > 0);
    for (const frame of pending ? [] : frames.filter(({ api }) => api === 'on')) {
      const { origin, tools, soughtOldApi } = frame;
      for (const { name } of tools.filter(
        (tool) => tool.isPolyfillOnly && isMissingInBrowser(tool, frame),
      )) {
        report({
          tool: name,
          origin,
          message: "Only the page's polyfill has it, so the browser's agent does not see it.",
        });
      }
      // With no tool at all, `no-tools` says this.
      if (soughtOldApi && hasTools) report({ origin, message: OLD_API_BESIDE_TOOLS });
    }
  },
};
