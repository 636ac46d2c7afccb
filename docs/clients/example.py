"""Validates a contract as a stream, then as a detached run that it resumes."""

import os
import sys
from pathlib import Path

import grpc
from referee.v1.check_pb2 import Status
from referee.v1.contract_service_pb2 import ValidateContractRequest
from referee.v1.contract_service_pb2_grpc import ContractServiceStub
from referee.v1.document_pb2 import Document
from referee.v1.event_pb2 import Event
from referee.v1.report_pb2 import VERDICT_CONDITIONAL_PASS, VERDICT_PASS, Verdict
from referee.v1.run_service_pb2 import GetRunRequest, WatchRunRequest
from referee.v1.run_service_pb2_grpc import RunServiceStub


def describe(event: Event) -> str:
    match event.WhichOneof("kind"):
        case "started":
            return f"started {len(event.started.checks)} checks"
        case "progress":
            return f"progress {event.progress.message}"
        case "check":
            status = Status.Name(event.check.status)
            return f"check {event.check.id} {status.removeprefix('STATUS_')}"
        case "finished" if event.finished.HasField("report"):
            verdict = Verdict.Name(event.finished.report.verdict)
            return f"finished {verdict.removeprefix('VERDICT_')}"
        case "finished":
            return f"finished {event.finished.failure.message}"
        case kind:
            return kind or "unknown"


def show(event: Event) -> None:
    print(event.sequence, describe(event))


def read(path: str) -> Document:
    return Document(path=path, data=Path(path).read_bytes())


def validate(channel: grpc.Channel, contract: str, source: str) -> bool:
    token = (("authorization", f"Bearer {os.environ['REFEREE_TOKEN']}"),)
    contracts, runs = ContractServiceStub(channel), RunServiceStub(channel)
    request = ValidateContractRequest(
        contract=read(contract), source=read(source), no_mapping=True
    )

    for event in contracts.ValidateContractStream(request, metadata=token):
        show(event)

    request.detach = True
    run = contracts.ValidateContract(request, metadata=token).run
    print("detached", run.id)

    # Leave after three events, as a broken connection would. The run goes on.
    position = WatchRunRequest(id=run.id)
    watch = runs.WatchRun(position, metadata=token)
    for event in watch:
        show(event)
        position.after_sequence = event.sequence
        if event.sequence == 3:
            break
    watch.cancel()

    print("resuming after", position.after_sequence)
    for event in runs.WatchRun(position, metadata=token):
        show(event)

    verdict = runs.GetRun(GetRunRequest(id=run.id), metadata=token).verdict
    return verdict in (VERDICT_PASS, VERDICT_CONDITIONAL_PASS)


if __name__ == "__main__":
    address = os.environ.get("REFEREE_ADDRESS", "127.0.0.1:7420")
    options = [("grpc.max_receive_message_length", -1)]  # A report may pass 4 MiB.
    with grpc.insecure_channel(address, options) as channel:
        sys.exit(0 if validate(channel, sys.argv[1], sys.argv[2]) else 1)
