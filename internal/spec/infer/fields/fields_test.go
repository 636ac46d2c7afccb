package fields_test

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

// show writes a field as name:type, with [] for a list, ! for required, then its values and limits.
func show(field fields.Field) string {
	text := field.Key + ":" + field.Type
	switch {
	case field.Entity != nil:
		text = field.Key + ":" + field.Entity.GetName()
	case field.Format != "":
		text = field.Key + ":" + field.Format
	}
	if field.List {
		text += "[]"
	}
	if field.Required {
		text += "!"
	}
	if len(field.Enum) > 0 {
		text += "=" + strings.Join(field.Enum, "|")
	}
	if field.Min != nil {
		text += fmt.Sprint(">", *field.Min)
	}
	if field.Max != nil {
		text += fmt.Sprint("<", *field.Max)
	}
	return text
}

func showAll(all []fields.Field) string {
	var texts []string
	for _, field := range all {
		texts = append(texts, show(field))
	}
	return strings.Join(texts, " ")
}

func read(order *pb.Entity, rules ...string) string {
	order.Name = "Order"
	src := &pb.Source{Entities: []*pb.Entity{order, {Name: "Line Item"}, {Name: "Customer"}}}
	for _, rule := range rules {
		src.Requirements = append(src.Requirements, &pb.Requirement{Text: rule})
	}
	var all []fields.Field
	for _, field := range fields.OfEntities(src, infer.ReadRequirements(src))[order].All {
		all = append(all, *field)
	}
	return showAll(all)
}

func TestFieldsOfADescription(t *testing.T) {
	for description, want := range map[string]string{
		"A purchase with a unique identifier, a total and one or more line items": "id:string! total:number lineItems:Line Item[]!>1",
		"A sale; attributes include status (new/in transit), tags, " +
			"and email address": "status:string!=new|in transit tags:string[] emailAddress:email",
		"Fields: `order_id` (UUID), note (optional, at most 200 characters), is paid": "order_id:uuid note:string<200",
		"Has a rating (integer, 1-5), a depth (number, " +
			"between -5 and 5) and a customer": "rating:integer>1<5 depth:number>-5<5 customer:Customer",
		"Code, PlacedAt, IsGift, Url": "code:string " +
			"placedAt:date-time isGift:boolean url:uri",
		"Belongs to a customer. States: open, closed.":                                    "customerId:string status:string!=open|closed",
		"Contains a channel (e.g., web, phone) and contact details (name, phone)":         "channel:string contactDetails:object",
		"Is what a shop gets when somebody buys, with no promise that anything will ship": "",
	} {
		if got := read(&pb.Entity{Description: description}); got != want {
			t.Errorf("%q gives %q, want %q", description, got, want)
		}
	}
}

func TestFieldsOfListItems(t *testing.T) {
	got := read(&pb.Entity{Details: []string{
		"`title` (string, required): 1-80 characters", "size - one of small, large", "Attributes: price (positive), due date",
		"Relationships: has many customers", "Orders are never deleted", "States: open or closed",
	}})
	if want := "title:string!>1<80 size:string=small|large price:number>0 dueDate:date status:string=open|closed"; got != want {
		t.Error(got)
	}
}

func TestRulesConstrainFields(t *testing.T) {
	got := read(&pb.Entity{Description: "Has a title, a quantity, a total, a state and line items"},
		"The title of an order MUST NOT exceed 80 characters",
		"Quantity MUST be between 1 and 20", "An order MUST contain at least one line item",
		"If it is a gift, the total MUST be at most 50", "The state MUST be one of open, closed", "System MUST reject a total of at least 900")
	if want := "title:string!<80 quantity:integer>1<20 total:number state:string=open|closed lineItems:Line Item[]!>1"; got != want {
		t.Error(got)
	}
}

func TestFieldsOfConditions(t *testing.T) {
	inputs := fields.Inputs([]string{
		"Member holds a valid library card", "A date is chosen", "The room exists", "Account status is ACTIVE", "It is raining",
	})
	outputs := fields.Outputs([]string{
		"Status changed from OPEN to CHECKED_OUT", "The loan has a due date and a fee", "The state is set to closed",
	})
	filters := fields.Filters(english.Split("Users can filter orders by status, date or customer id, with pagination"))
	for got, want := range map[string]string{
		showAll(inputs):  "libraryCard:string! date:date! roomId:string!",
		showAll(outputs): "status:string=CHECKED_OUT dueDate:date fee:number state:string=closed",
		showAll(filters): "status:string date:date customerId:string",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNamesAndCountsAsADesignerHasThem(t *testing.T) {
	got := read(&pb.Entity{Description: "Has order status, creation timestamp, a line item reference, a sequence number, " +
		"a modified date, an optional title, a number of pets and guests"}, "Users can create an order with a date and a number of guests")
	const want = "status:string! createdAt:date-time! lineItemId:string sequenceNumber:integer modifiedDate:date-time title:string " +
		"pets:integer>0 guests:integer!>0 date:date!"
	if got != want {
		t.Error(got)
	}
}
