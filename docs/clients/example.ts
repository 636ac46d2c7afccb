// Validates a contract twice: as a stream, then as a detached run that it leaves and resumes.
import { readFileSync } from "node:fs";
import { createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { Status } from "./gen/referee/v1/check_pb.js";
import { ContractService } from "./gen/referee/v1/contract_service_pb.js";
import type { Event } from "./gen/referee/v1/event_pb.js";
import { Verdict } from "./gen/referee/v1/report_pb.js";
import { RunService } from "./gen/referee/v1/run_service_pb.js";

function describe({ kind }: Event): string {
  switch (kind.case) {
    case "started":
      return `started ${kind.value.checks.length} checks`;
    case "progress":
      return `progress ${kind.value.message}`;
    case "check":
      return `check ${kind.value.id} ${Status[kind.value.status]}`;
    case "finished":
      return `finished ${kind.value.report ? Verdict[kind.value.report.verdict] : kind.value.failure?.message}`;
    default:
      return kind.case ?? "unknown";
  }
}

function show(event: Event): void {
  console.log(`${event.sequence} ${describe(event)}`);
}

function read(path: string) {
  return { path, content: { case: "data", value: readFileSync(path) } } as const;
}

const [contract, source] = process.argv.slice(2);
const transport = createGrpcTransport({ baseUrl: `http://${process.env.REFEREE_ADDRESS ?? "127.0.0.1:7420"}` });
const headers = { authorization: `Bearer ${process.env.REFEREE_TOKEN}` };
const contracts = createClient(ContractService, transport);
const runs = createClient(RunService, transport);
const request = {
  contractInput: { case: "contract", value: read(contract) },
  sourceInput: { case: "source", value: read(source) },
  mappingInput: { case: "noMapping", value: true },
} as const;

for await (const event of contracts.validateContractStream(request, { headers })) show(event);

const { run } = await contracts.validateContract({ ...request, detach: true }, { headers });
if (!run) throw new Error("the server gave no run");
console.log(`detached ${run.id}`);

// Leave after three events, as a broken connection would. The run goes on.
let afterSequence = 0;
const watch = new AbortController();
for await (const event of runs.watchRun({ id: run.id }, { headers, signal: watch.signal })) {
  show(event);
  afterSequence = event.sequence;
  if (afterSequence === 3) break;
}
watch.abort();

console.log(`resuming after ${afterSequence}`);
for await (const event of runs.watchRun({ id: run.id, afterSequence }, { headers })) show(event);

const { verdict } = await runs.getRun({ id: run.id }, { headers });
process.exitCode = verdict === Verdict.PASS || verdict === Verdict.CONDITIONAL_PASS ? 0 : 1;
