// Makes Chromium 158 behave as Chrome's update notes say that 159 and 160 do:
// https://developer.chrome.com/docs/ai/webmcp/updates
(() => {
  if (!document.modelContext) return;
  const api = Object.getPrototypeOf(document.modelContext);
  const outputSchemas = new Map();
  // oxlint-disable-next-line typescript/unbound-method -- it is given its `this` below
  const { registerTool } = api;

  // 159: a tool keeps its outputSchema.
  api.registerTool = function (tool, options) {
    if (tool?.outputSchema) outputSchemas.set(tool.name, JSON.stringify(tool.outputSchema));
    return registerTool.call(this, tool, options);
  };
  Object.defineProperty(Tool.prototype, 'outputSchema', {
    get() {
      return JSON.parse(outputSchemas.get(this.name) ?? 'null');
    },
  });

  // 160: `window` becomes `source`.
  const owner = Object.getOwnPropertyDescriptor(Tool.prototype, 'window');
  Object.defineProperty(Tool.prototype, 'source', owner);
  delete Tool.prototype.window;

  // 160: a page can say that more tools are coming. Only the browser's own agent acts on it.
  api.waitForToolsUntil = function (promise) {
    if (promise === undefined) throw new TypeError('1 argument required, but only 0 present.');
    Promise.resolve(promise).catch(() => {});
  };
})();
