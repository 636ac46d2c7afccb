package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/render"
)

// runsPerPage is the most that a server gives at once.
const runsPerPage = 500

type listFlags struct {
	engine, state, verdict, requestID, pageToken string
	repository, folder, task, commit             string
	limit                                        int
}

func newRunsList(common *commonFlags) *cobra.Command {
	var f listFlags
	command := &cobra.Command{
		Use:   "list",
		Short: "List runs, the newest first",
		Long:  "Lists the runs that a server keeps, the newest first.",
		Example: `  referee runs list
  referee runs list --engine gate --verdict fail --limit 10
  referee runs list --state running --format json`,
		Args: noArguments,
		RunE: withRuns(common, f.run),
	}
	flags := command.Flags()
	filter := func(value *string, name string, words []string) {
		flags.StringVar(value, name, "", "only runs with this `"+name+"`: "+strings.Join(words, ", "))
		completeWith(command, name, words...)
	}
	filter(&f.engine, "engine", enumWords[pb.Engine]())
	filter(&f.state, "state", enumWords[pb.RunState]())
	filter(&f.verdict, "verdict", enumWords[pb.Verdict]())
	flags.StringVar(&f.requestID, "request-id", "", "only the run with this request `id`")
	flags.StringVar(&f.repository, "git", "", "only runs of the repository at this `url`")
	flags.StringVar(&f.folder, "folder", "", "only runs of this `folder`, on the server or in the repository of --git")
	flags.StringVar(&f.task, "task", "", "only gates with this `task`, and checks of this feature")
	flags.StringVar(&f.commit, "commit", "", "only runs of the commit with this `hash`, or its start")
	flags.IntVar(&f.limit, "limit", 50, "show at most this `number` of runs; 0 shows all")
	flags.StringVar(&f.pageToken, "page-token", "", "go on from the listing that gave this `token`")
	return command
}

func (f *listFlags) run(c *runsCall) error {
	request, err := f.request()
	if err != nil {
		return err
	}
	if f.repository == "" {
		request.Folder = c.gatherer().ListedFolder(f.folder)
	}
	listing := &pb.ListRunsResponse{}
	for isDone := false; !isDone; {
		request.PageSize = runsPerPage
		if f.limit > 0 {
			request.PageSize = int32(min(f.limit-len(listing.GetRuns()), runsPerPage))
		}
		page, err := ask(c.ctx, c.client.ListRuns, request)
		if err != nil {
			return err
		}
		listing.Runs = append(listing.Runs, page.GetRuns()...)
		listing.NextPageToken, request.PageToken = page.GetNextPageToken(), page.GetNextPageToken()
		isDone = page.GetNextPageToken() == "" || f.limit > 0 && len(listing.GetRuns()) >= f.limit
	}
	if token := listing.GetNextPageToken(); token != "" && c.format != "json" {
		defer newProgress(c.stderr, c.quiet).note("There are more; go on with --page-token " + token)
	}
	return c.emit(func(format string) (string, error) { return render.Runs(listing, format) })
}

func (f *listFlags) request() (*pb.ListRunsRequest, error) {
	if f.limit < 0 {
		return nil, refusal.Invalid("--limit takes a number from 0")
	}
	engine, engineErr := parseEnum[pb.Engine]("engine", f.engine)
	state, stateErr := parseEnum[pb.RunState]("state", f.state)
	verdict, verdictErr := parseEnum[pb.Verdict]("verdict", f.verdict)
	request := &pb.ListRunsRequest{
		Engine: engine, State: state, Verdict: verdict, RequestId: inputs.ValidText(f.requestID), PageToken: inputs.ValidText(f.pageToken),
		Repository: inputs.ValidText(f.repository), Folder: inputs.ValidText(f.folder),
		Task: inputs.ValidText(f.task), Commit: inputs.ValidText(f.commit),
	}
	return request, cmp.Or(engineErr, stateErr, verdictErr)
}

type enum interface {
	~int32
	protoreflect.Enum
}

// enumWords names the values of an enum that is numbered without gaps, from 1.
func enumWords[E enum]() (words []string) {
	for number := 1; number < E(0).Descriptor().Values().Len(); number++ {
		words = append(words, render.Word(E(number)))
	}
	return words
}

// parseEnum gives zero, which filters nothing, for no text.
func parseEnum[E enum](flag, text string) (E, error) {
	words := enumWords[E]()
	index := slices.Index(words, strings.ReplaceAll(strings.ToLower(text), "_", "-"))
	if index < 0 && text != "" {
		return 0, refusal.NotOneOf(flag, text, words...)
	}
	return E(index + 1), nil
}
