/** See scripts/script-source-plugin.ts. */
declare module '*?source' {
  const script: string;
  export default script;
}
