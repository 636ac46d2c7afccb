package syntax

// Kind says what a node is, in any language. A grammar's table gives each of its nodes one, or leaves it Other.
type Kind uint8

// The kinds, each with the roles of its children where they have any.
const (
	// Other is what no shared reader takes apart. In a body it counts as work.
	Other Kind = iota
	// Remark is a comment. It goes to the file's Comments, and is not in the tree.
	Remark
	Unparsed
	// Nothing is a statement or a token that does nothing.
	Nothing

	// Declarations.

	Import      // Source
	Export      // Source
	Module      // Name, Body
	Class       // Name, Bases, Body
	Abstract    // an interface, a trait or an abstract class: Name, Bases, Body
	Extension   // methods that are added to a Type, perhaps for a Trait
	Variant     // an enum's constant with methods of its own
	Members     // what lies between a class and its methods
	Field       // Target, Value
	Routine     // a declared function or method: Name, Parameters, Type, Body
	Constructor // as Routine
	Closure     // a function expression in its long form: Parameters, Body
	Arrow       // one in its short form
	Lambda      // one whose body is not followed
	Macro       // Name
	Receiver    // the parameter for the object itself
	Decorator   // also an annotation or an attribute
	Modifiers

	// Statements.

	Block
	Statement   // an expression that stands alone
	Declaration // of Variables
	Variable    // Target, Value
	Binding     // an Assignment that also declares
	Assignment  // Target, Operator, Value
	Update      // an Assignment such as +=
	Increment
	Discard // marks a name as unused
	If      // Condition first
	Else
	Loop // Target, Value, Body, Alternative; or Start, Condition, Step, Body
	Try  // Body
	Finally
	Locked // a Body that runs under a lock
	Return
	Yield
	Throw
	Assert

	// Expressions.

	Identifier
	Reserved  // a keyword that stands for a value, such as this
	Property  // the name after a dot
	Shorthand // a name that is both key and value
	String
	RawString
	Template
	Strings // adjacent strings, which are one
	StringPart
	Escape
	Interpolation
	Number
	Boolean
	Null
	Literal // any other
	List
	Tuple
	Values        // any other run of values, or a pattern of names
	Dictionary    // of Pairs
	Object        // of Pairs and methods
	Pair          // Key, Value
	NamedArgument // Key, Value
	Spread
	Member       // Owner first, and the name last
	Index        // of the first child
	Slice        // the range inside an Index
	Call         // Callee, or Owner and Name; Arguments, TypeArguments
	MacroCall    // Callee, and Tokens
	Construction // Callee or Type; Arguments
	ArgumentList
	Tokens
	Binary    // Target, Operator, Value
	Operation // any other operator
	Await
	Propagate // hands an error on to the caller
	Wrapper   // stands for its first child, as parentheses do
	Converted // its Value, or else its first child, in another type
	MarkupAttribute

	// Types.

	TypeName
	BuiltinType
	VoidType
	GenericType
	TypeArguments
	ArrayType
	UnionType
)

// Role says what a node is to its parent, in any language.
type Role uint8

// The roles.
const (
	NoRole Role = iota
	Name
	Body
	Parameters
	// OnlyParameter is one that stands without a list.
	OnlyParameter
	Type
	Bases
	Trait
	// Doc is a docstring, which is the first statement of a file or a body.
	Doc
	// Result is the last statement of a body, where that gives the function's value.
	Result
	Source
	Target
	Key
	Value
	Operator
	// Keyword is a token that is no operand.
	Keyword
	Owner
	Callee
	Arguments
	Condition
	Alternative
	Start
	Step
)
