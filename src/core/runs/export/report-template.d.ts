/** See scripts/report-template-plugin.ts. */
declare module 'virtual:report-template' {
  const html: string;
  export default html;
}
