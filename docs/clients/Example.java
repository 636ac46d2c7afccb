import com.google.protobuf.ByteString;
import com.specreferee.referee.v1.ContractServiceGrpc;
import com.specreferee.referee.v1.Document;
import com.specreferee.referee.v1.Event;
import com.specreferee.referee.v1.GetRunRequest;
import com.specreferee.referee.v1.RunServiceGrpc;
import com.specreferee.referee.v1.ValidateContractRequest;
import com.specreferee.referee.v1.Verdict;
import com.specreferee.referee.v1.WatchRunRequest;
import io.grpc.Channel;
import io.grpc.Context;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;

/** Validates a contract twice: as a stream, then as a detached run that it leaves and resumes. */
public final class Example {
  private Example() {}

  public static void main(String[] args) throws IOException {
    Metadata token = new Metadata();
    token.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER),
        "Bearer " + System.getenv("REFEREE_TOKEN"));
    String address = System.getenv().getOrDefault("REFEREE_ADDRESS", "127.0.0.1:7420");
    ManagedChannel channel = Grpc.newChannelBuilder(address, InsecureChannelCredentials.create())
        .intercept(MetadataUtils.newAttachHeadersInterceptor(token))
        .maxInboundMessageSize(Integer.MAX_VALUE) // A report may pass 4 MiB.
        .build();
    Verdict verdict;
    try {
      verdict = validate(channel, read(args[0]), read(args[1]));
    } finally {
      channel.shutdownNow();
    }
    System.exit(verdict == Verdict.VERDICT_PASS || verdict == Verdict.VERDICT_CONDITIONAL_PASS ? 0 : 1);
  }

  private static Verdict validate(Channel channel, Document contract, Document source) {
    var contracts = ContractServiceGrpc.newBlockingStub(channel);
    var runs = RunServiceGrpc.newBlockingStub(channel);
    var request = ValidateContractRequest.newBuilder().setContract(contract).setSource(source).setNoMapping(true);

    contracts.validateContractStream(request.build()).forEachRemaining(Example::show);

    String id = contracts.validateContract(request.setDetach(true).build()).getRun().getId();
    System.out.println("detached " + id);

    // Leave after three events, as a broken connection would. The run goes on.
    var position = WatchRunRequest.newBuilder().setId(id);
    try (Context.CancellableContext watch = Context.current().withCancellation()) {
      watch.run(() -> {
        Iterator<Event> events = runs.watchRun(position.build());
        while (position.getAfterSequence() < 3 && events.hasNext()) {
          Event event = events.next();
          show(event);
          position.setAfterSequence(event.getSequence());
        }
      });
    }

    System.out.println("resuming after " + position.getAfterSequence());
    runs.watchRun(position.build()).forEachRemaining(Example::show);

    return runs.getRun(GetRunRequest.newBuilder().setId(id).build()).getVerdict();
  }

  private static Document read(String path) throws IOException {
    return Document.newBuilder().setPath(path).setData(ByteString.copyFrom(Files.readAllBytes(Path.of(path)))).build();
  }

  private static void show(Event event) {
    System.out.println(event.getSequence() + " " + switch (event.getKindCase()) {
      case STARTED -> "started " + event.getStarted().getChecksCount() + " checks";
      case PROGRESS -> "progress " + event.getProgress().getMessage();
      case CHECK -> "check " + event.getCheck().getId() + " "
          + event.getCheck().getStatus().name().replace("STATUS_", "");
      case FINISHED -> "finished " + (event.getFinished().hasReport()
          ? event.getFinished().getReport().getVerdict().name().replace("VERDICT_", "")
          : event.getFinished().getFailure().getMessage());
      case RESTARTED -> "restarted";
      default -> "unknown";
    });
  }
}
