import { XMLBuilder } from 'fast-xml-parser';

/** XML 1.0 cannot hold most control characters, even escaped. */
const NOT_XML = /(?![\t\n\r])[\p{Cc}\p{Cs}\p{Bidi_Control}\ufffe\uffff]/gu;

/** A JUnit report, with the counts of all its suites. A key that starts with `@` is an attribute. */
export function junitXml(counts: object, testsuite: object[]): string {
  const builder = new XMLBuilder({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  });
  const xml = builder.build({
    '?xml': { '@version': '1.0', '@encoding': 'UTF-8' },
    testsuites: { ...counts, testsuite },
  });
  return xml.replace(NOT_XML, '\ufffd').trimEnd();
}
