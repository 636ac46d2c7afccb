package infer

import (
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// InteractionRoutes gives each consumer interaction a route of its own.
func InteractionRoutes(src *pb.Source) map[*pb.Interaction]Route {
	routes := map[*pb.Interaction]Route{}
	taken := Namer{Separator: "-"}
	// An interaction that names no resource is about the one before it.
	resource := Intent(src.GetTitle()).object.name
	if len(resource) == 0 {
		resource = english.Name{"request"}
	}
	for _, interaction := range src.GetInteractions() {
		if interaction.GetActorRole() != pb.ActorRole_ACTOR_ROLE_CONSUMER {
			continue
		}
		request := Intent(interaction.GetRequestDescription())
		route := interactionRoute(request, actionsOf(interaction.GetResponseDescription()), resource)
		if taken.Has(route.Key()) {
			suffix := distinction(request, route, interaction)
			route.Path += "/" + suffix.Kebab()
			if suffix.Head() == english.NameOf(request.verb).Head() {
				route.Name = slices.Concat(suffix, route.Name[1:])
			} else {
				route.Name = slices.Concat(route.Name, suffix)
			}
		}
		route.Path += taken.Take(route.Key())[len(route.Key()):]
		routes[interaction] = route
		if !route.Kind.IsAuth() {
			resource = route.Resource
		}
	}
	return routes
}

func interactionRoute(request Action, responses []Action, fallback english.Name) Route {
	kind := request.kind
	on := target{resource: request.object.name, many: request.object.many}
	if effect, ok := effectOf(request, responses); ok {
		on.resource = effect.object.name
		on.many = on.many || effect.object.many && len(request.object.part) == 0 && len(request.object.name) == 0
		if kind == Act && effect.kind.firm() == Create {
			kind = produce // "borrows a book" and "creates a loan".
		}
	}
	if len(on.resource) == 0 {
		on.resource = fallback
	}
	return routeFor(request.verb, kind, on)
}

// effectOf finds the part of the response that acts on the request's resource.
func effectOf(request Action, responses []Action) (Action, bool) {
	best, bestRank := Action{}, 0
	for _, response := range responses {
		if rank := effectRank(request.kind.firm(), response); rank > bestRank && response.object.isResource() {
			best, bestRank = response, rank
		}
	}
	return best, bestRank > 1 || bestRank == 1 && !request.object.isResource()
}

// effectRank is 0 for a verb that says nothing of the resource, and 1 for one
// that counts only where the request names none.
func effectRank(asked Kind, response Action) int {
	done := response.kind.firm()
	shows := done.reads() || done == answer || response.verb == "return" || response.verb == "provide"
	changes := done == Change || done == Remove || done == End || response.verb == "mark"
	switch {
	case !done.isOperation() && !shows:
		return 0
	case asked.reads():
		if shows && len(response.object.part) == 0 {
			return 2
		}
	case shows || response.verb == "send" || response.verb == "log":
	case asked == Change || asked == Remove || asked == End:
		if changes {
			return 2
		}
	case response.verb == "create":
		return 4
	case done == Create && asked != Act:
		return 3
	case changes && asked != Create:
		return 2
	}
	return 1
}

// distinction gives the words that set a route apart from an earlier one.
func distinction(request Action, route Route, interaction *pb.Interaction) english.Name {
	verb, id := english.NameOf(request.verb), english.NameOf(interaction.GetId())
	switch {
	case len(request.object.part) > 0:
		return request.object.part
	case len(request.object.name) > 0 && request.object.name.Head() != route.Resource.Head():
		return request.object.name
	case len(verb) > 0 && route.Kind != Act && !slices.Contains([]string{"get", "view", "create", "update", "delete"}, request.verb):
		return verb
	case len(id) > 0:
		return id
	}
	return english.Name{"other"}
}
