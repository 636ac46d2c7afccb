// Compiles the files that standard input names, and prints a line of JSON for each that has a syntax error.
const { spawnSync } = require("node:child_process");
const { readFileSync } = require("node:fs");
const vm = require("node:vm");

/**
 * @param {() => unknown} compile
 * @returns {Error | undefined}
 */
function errorOf(compile) {
  try {
    compile();
  } catch (error) {
    return /** @type {Error} */ (error);
  }
}

for (const path of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const text = readFileSync(path, "utf8").replace(/^\uFEFF?#!/, "//");
  const asScript = errorOf(() => vm.compileFunction(text, [], { filename: "script" }));
  const asModule = asScript && errorOf(() => new vm.SourceTextModule(text));
  if (!asScript || !asModule) continue;
  const isModule = path.endsWith(".mjs") || /^\s*(import|export)\b/m.test(text);
  // The error of a module carries no line; only Node's own printing of it has one.
  const printed = isModule
    ? spawnSync(process.execPath, ["--input-type=module", "--check"], { input: text, encoding: "utf8" }).stderr
    : asScript.stack;
  const line = Number(/:(\d+)$/m.exec(printed ?? "")?.[1] ?? 0);
  const { name, message } = isModule ? asModule : asScript;
  console.log(JSON.stringify({ path, line, code: name, message }));
}
