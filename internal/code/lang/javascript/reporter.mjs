// A reporter for `node --test`. The built-in JUnit one names no files in Node 20.

/**
 * @typedef {{message?: string, stack?: string, cause?: Failure}} Failure
 * @typedef {object} Event
 * @property {string} type
 * @property {{name?: string, file?: string, line?: number, nesting?: number, message?: string,
 *   skip?: boolean | string, todo?: boolean | string,
 *   details?: {type?: string, error?: Failure & {failureType?: string}}}} data
 */

const wanted = ["test:start", "test:pass", "test:fail", "test:stderr"];

/** @param {AsyncIterable<Event>} events */
export default async function* report(events) {
  for await (const { type, data } of events) {
    if (!wanted.includes(type)) continue;
    const { name, file, line, nesting, details } = data;
    const error = details?.error?.cause?.stack ? details.error.cause : details?.error;
    yield JSON.stringify({
      type,
      name,
      file,
      line,
      nesting,
      skipped: Boolean(data.skip || data.todo),
      suite: details?.type === "suite",
      failureType: details?.error?.failureType,
      message: error?.message ?? data.message,
      stack: error?.stack,
    }) + "\n";
  }
}
