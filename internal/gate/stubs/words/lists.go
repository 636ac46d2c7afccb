package words

// The lists of names.txt, where each is explained.
const (
	Effect     List = "effect"
	Lookup     List = "lookup"
	Derivation List = "derivation"
	Transform  List = "transform"
	Factory    List = "factory"
	Routine    List = "routine"
	Verifier   List = "verifier"
	Question   List = "question"
	Trust      List = "trust"
	Lead       List = "lead"
	Idle       List = "idle"
	Idiom      List = "idiom"
	Trait      List = "trait"
	Liveness   List = "liveness"
	Chance     List = "chance"
	Speaker    List = "speaker"
	Double     List = "double"
	NullObject List = "null-object"
	Base       List = "base"
	TestPath   List = "test-path"
	Platform   List = "platform"
	Route      List = "route"
	Plain      List = "plain-decorator"
	Ambient    List = "ambient"
)

// The lists of calls.txt.
const (
	Logger     List = "logger"
	Print      List = "print"
	Sleep      List = "sleep"
	Random     List = "random"
	Clock      List = "clock"
	Wrap       List = "wrap"
	Collect    List = "collect"
	Format     List = "format"
	Inspect    List = "inspect"
	Incidental List = "incidental"
	Failure    List = "failure"
	Abort      List = "abort"
	Writer     List = "writer"
	Respond    List = "respond"
	Receive    List = "receive"
)

// The lists of prose.txt.
const (
	Unimplemented List = "unimplemented"
	Unfinished    List = "unfinished"
	Marker        List = "marker"
	Confession    List = "confession"
	Hint          List = "hint"
	Reason        List = "reason"
	Extensible    List = "extensible"
	Success       List = "success"
	Sample        List = "sample"
	Invented      List = "invented"
	Stand         List = "stand-in"
	Filler        List = "filler"
)
