// Node loads this into each program that a package's script starts. It has the tools among them
// write reports, and keeps them from watching, fixing and updating snapshots. plan.json says how.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { isMainThread } = require("node:worker_threads");

/**
 * The fields are explained where Go writes them, in tools.go and hook.go.
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} [program]
 * @property {string[]} [switches]
 * @property {string[]} [options]
 * @property {Record<string, string[]>} [replaced]
 * @property {string[]} [idle]
 * @property {string[]} [flags]
 * @property {string[]} [coverage]
 * @property {Record<string, string>} [env]
 * @property {string[]} [lenient]
 * @property {string[]} [scope]
 * @property {string[]} [c8]
 * @property {boolean} [measures]
 * @property {boolean} [hasThresholds]
 * @property {boolean} [wraps]
 * @property {string[]} [files]
 * @property {boolean} [silenced]
 * @property {string} [subcommand]
 * @typedef {{dir: string, real: string, tools: Tool[]}} Package
 */

/** @type {{option: string, shims: string, plain?: string[], packages: Package[]}} */
const plan = JSON.parse(fs.readFileSync(path.join(__dirname, "plan.json"), "utf8"));

/** @param {string} word */
const nameOf = (word) => word.split("=")[0];

/**
 * Takes a tool's switches and options out of its arguments.
 * @param {string[]} words
 * @param {Tool} tool
 */
function without(words, tool) {
  const kept = [];
  for (let at = 0; at < words.length; at++) {
    const [word, next = "-"] = words.slice(at, at + 2);
    if (word === "--") return [...kept, ...words.slice(at)];
    if (tool.options?.includes(nameOf(word))) {
      if (!word.includes("=") && !next.startsWith("-")) at++;
    } else if (tool.switches?.includes(nameOf(word))) {
      if (next === "true" || next === "false") at++;
    } else {
      kept.push(...(tool.replaced && Object.hasOwn(tool.replaced, word) ? tool.replaced[word] : [word]));
    }
  }
  return kept;
}

/**
 * Coverage that the project asks for keeps its thresholds, and the files that they are about.
 * @param {string[]} words
 * @param {Tool} tool
 */
function coverageFlags(words, tool) {
  const line = words.join(" ");
  const isOwn = tool.measures || /(^| )--(coverage|coverage\.enabled|collect-?coverage)(=true)?( (?!false)|$)/i.test(line);
  const isBound = isOwn && (tool.hasThresholds || /--coverage[.-]?threshold/i.test(line));
  const given = words.map(nameOf);
  const scope = isBound ? [] : (tool.scope ?? []);
  const added = [...(isOwn ? [] : (tool.lenient ?? [])), ...scope].filter((flag) => !given.includes(nameOf(flag)));
  return { flags: [...(tool.coverage ?? []), ...added], scoped: scope.length > 0 };
}

/**
 * Makes the folder for one run's reports, and notes the run there.
 * @param {Tool} tool
 * @param {Package} owner
 * @param {{scoped?: boolean, wrapped?: boolean}} facts
 * @returns {(flag: string) => string} What puts that folder in a flag.
 */
function open(tool, owner, facts) {
  const folder = fs.mkdtempSync(path.join(__dirname, `run-${Date.now()}-`));
  fs.mkdirSync(path.join(folder, "coverage"));
  /** @param {number} exit */
  const note = (exit) => {
    const run = { tool: tool.name, package: owner.dir, cwd: path.relative(owner.real, process.cwd()), exit, ...facts };
    fs.writeFileSync(path.join(folder, "run.json"), JSON.stringify(run));
  };
  note(-1);
  process.on("exit", note);
  return (flag) => flag.replace("{run}", () => folder);
}

// What a test starts is the test's own affair.
function unhook() {
  process.env.NODE_OPTIONS = (process.env.NODE_OPTIONS ?? "").replaceAll(plan.option, "").trim();
  if (!process.env.NODE_OPTIONS) delete process.env.NODE_OPTIONS;
  process.env.PATH = (process.env.PATH ?? "").replaceAll(plan.shims + path.delimiter, "");
  delete process.env.REFEREE_WRAPPED;
}

// cross-env replaces NODE_OPTIONS, and yarn puts its own node before the one that would restore it.
function hookChildren() {
  const prototype = /** @type {{spawn: (options: {envPairs?: string[]}) => unknown}} */ (
    /** @type {unknown} */ (childProcess.ChildProcess.prototype)
  );
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const isYarn = options.envPairs?.some((pair) => pair.startsWith("npm_config_user_agent=yarn/"));
    options.envPairs = options.envPairs?.map((pair) => {
      if (pair.startsWith("NODE_OPTIONS=") && !pair.includes(plan.option)) return `${pair} ${plan.option}`;
      return isYarn && pair.startsWith("PATH=") ? `PATH=${plan.shims}${path.delimiter}${pair.slice("PATH=".length)}` : pair;
    });
    return spawn.call(this, options);
  };
}

/**
 * Runs Node with other arguments in place of this program.
 * @param {string[]} words
 */
function restart(words) {
  process.exit(childProcess.spawnSync(process.execPath, words, { stdio: "inherit" }).status ?? 1);
}

/**
 * @param {Tool} tool
 * @param {Package} owner
 */
function adjust(tool, owner) {
  if (tool.silenced) process.exit(0);
  const isNode = !tool.program;
  const given = isNode ? process.execArgv : process.argv.slice(2);
  const words = without(given, tool);
  const isOtherJob = tool.subcommand && words[0] !== tool.subcommand;
  if (!tool.flags || isOtherJob || given.some((word, at) => tool.idle?.includes(word) && (at === 0 || word.startsWith("-")))) {
    process.argv.splice(2, Infinity, ...words);
    return hookChildren();
  }
  if (tool.wraps) {
    process.argv.splice(2, Infinity, ...tool.flags.map(open(tool, owner, {})), ...words);
    process.env.REFEREE_WRAPPED = "true";
    return hookChildren();
  }
  const wrapped = Boolean(process.env.REFEREE_WRAPPED) && (isNode || ["mocha", "cucumber-js", "playwright"].includes(tool.name));
  const { flags, scoped } = coverageFlags(given, tool);
  const place = open(tool, owner, { scoped, wrapped });
  for (const [name, value] of Object.entries(tool.env ?? {})) process.env[name] = place(value);
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  words.splice(end, 0, ...[...tool.flags, ...(wrapped ? [] : flags)].map(place));
  words.splice(words[0] === (tool.subcommand ?? "run") ? 1 : 0, 0, ...(tool.files ?? []));
  const c8 = tool.c8 && !wrapped ? [...tool.c8.map(place), process.execPath] : [];
  unhook();
  if (isNode) restart([...c8, ...words, ...process.argv.slice(1)]);
  if (c8.length > 0) restart([...c8, ...process.execArgv, process.argv[1], ...words]);
  process.argv.splice(2, Infinity, ...words);
}

function mainFile() {
  try {
    return require.resolve(path.resolve(process.argv[1])).replaceAll(path.sep, "/");
  } catch {
    return ""; // Node says so itself if it needs one.
  }
}

function main() {
  const here = process.cwd() + path.sep;
  const owner = plan.packages.findLast(({ real }) => here.startsWith(real + path.sep)) ?? plan.packages[0];
  // The script may be an outer package's, which has changed its folder.
  const { npm_lifecycle_event: script, npm_package_json: manifest } = process.env;
  if (script === "test" && (!manifest || path.dirname(manifest) === owner.real)) {
    fs.appendFileSync(path.join(__dirname, "tested"), owner.dir + "\n");
  }
  const file = mainFile();
  const isPlainTest = plan.plain?.includes(file) && process.argv.length === 2 && !process.channel;
  const hasLoader = /\b(tsx|ts-node)\b/.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`);
  const tool =
    isPlainTest || process.execArgv.includes("--test")
      ? owner.tools.find(({ name }) => name === (hasLoader ? "node --test with a loader" : "node --test"))
      : owner.tools.find(({ program }) => program && new RegExp(program).test(file));
  return tool ? adjust(tool, owner) : hookChildren();
}

if (isMainThread) main();
